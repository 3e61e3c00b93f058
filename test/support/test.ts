import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { type Fixture, openFixture } from "./fixtures";
import { copyPrepared } from "./prepared";
import { launch, type Product, startProduct } from "./product";

export interface Connected extends Product {
  fixture: Fixture;
}

export async function startOnFixture(name: string, args: string[] = []): Promise<Connected> {
  const fixture = await openFixture(name);
  const product = await startProduct([
    "--database-url",
    fixture.databaseUrl,
    "--logs-dir",
    fixture.logsDir,
    ...args,
  ]);
  return { ...product, fixture, stop: () => product.stop().then(fixture.close) };
}

/** A demo's folder as its first start leaves it. Playwright empties its output folder before each run. */
export const copyDemo = (to: string) =>
  copyPrepared(join(base.info().project.outputDir, "demo"), to, async (folder) => {
    const filling = launch(["list", "--limit", "1", "--data-dir", folder]);
    expect(await filling.exitCode, filling.output()).toBe(0);
  });

const onFixture =
  (name: string) =>
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
  async ({}, use: (product: Connected) => Promise<void>) => {
    const product = await startOnFixture(name);
    await use(product);
    await product.stop();
  };

const everyButtonIsLive = () =>
  [...document.querySelectorAll("button")].every((button) =>
    Object.keys(button).some((name) => name.startsWith("__reactProps")),
  );

/** Each product starts on first use and is shared by all the specs. A script error on any page fails its test. */
export const test = base.extend<
  { noScriptErrors: undefined },
  {
    demo: Product & { dataDir: string };
    airflow2: Connected;
    airflow3: Connected;
  }
>({
  demo: [
    // biome-ignore lint/correctness/noEmptyPattern: as above
    async ({}, use) => {
      const dataDir = await copyDemo(await mkdtemp(join(tmpdir(), "xcom-demo-data-")));
      const product = await startProduct(["--data-dir", dataDir]);
      await use({ ...product, dataDir });
      await product.stop();
      await rm(dataDir, { recursive: true });
    },
    { scope: "worker", timeout: 120_000 },
  ],
  // The browser's load event comes before React takes the page over, and a click in between would do nothing.
  page: async ({ page }, use) => {
    const [goto, reload] = [page.goto.bind(page), page.reload.bind(page)];
    const whenLive = async <T>(loading: Promise<T>, waitUntil?: string) => {
      const response = await loading;
      if (waitUntil !== "commit") await page.waitForFunction(everyButtonIsLive);
      return response;
    };
    page.goto = (url, options) => whenLive(goto(url, options), options?.waitUntil);
    page.reload = (options) => whenLive(reload(options), options?.waitUntil);
    await use(page);
  },
  airflow2: [onFixture("2.11-sqlite"), { scope: "worker" }],
  airflow3: [onFixture("3.4-sqlite"), { scope: "worker" }],
  noScriptErrors: [
    async ({ page }, use) => {
      const errors: string[] = [];
      page.on("pageerror", (error) => errors.push(error.message));
      page.on("console", (message) => {
        // The browser logs every answer with an error status, which tests of failures ask for.
        if (message.type() === "error" && !message.text().startsWith("Failed to load resource"))
          errors.push(message.text());
      });
      await use(undefined);
      expect(errors).toEqual([]);
    },
    { auto: true },
  ],
});

export { expect };
