import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import type Axe from "axe-core";
import type { XcomPage } from "@/features/grid/models";
import { type ParamChanges, withParams } from "@/lib/url";
import { expect, test } from "@/test/support/test";

declare const axe: typeof Axe;
const AXE_SOURCE = readFileSync(new URL(import.meta.resolve("axe-core/axe.min.js")), "utf8");

/** Each page and dialog of the demo: its address, and what to press there. */
async function screens(
  page: Page,
  url: string,
): Promise<[name: string, address: string, button?: string | RegExp][]> {
  const find = async (params: ParamChanges) =>
    ((await (await page.request.get(withParams(`${url}/api/xcoms`, params))).json()) as XcomPage).rows;
  const [after, before] = await find({ dag: "price_tracking", task: "process_data" });
  const frame = (await find({ task: "push_dataframe" }))[0];
  const run = { dag: "fan_out", run: (await find({ dag: "fan_out" }))[0]?.runId };
  const panel = (changes: ParamChanges = {}) =>
    withParams("/", { dag: after?.dagId, xcom: after?.id, ...changes });
  return [
    ["grid", "/"],
    ["more filters", withParams("/", run), "More filters"],
    ["no rows", "/?q=absent"],
    ["help", "/status", "Help"],
    ["palette", "/status", /Go to/],
    ["value", panel()],
    ["table", withParams("/", { dag: frame?.dagId, xcom: frame?.id })],
    ["log", panel({ tab: "log" })],
    ["history tab", panel({ tab: "history" })],
    ["edit", panel(), /^Edit/],
    ["add", "/?key=hello", /^Add/],
    ["trigger", withParams("/", run), "Run again with this conf"],
    ["runs", "/runs"],
    [
      "failure",
      withParams("/run", {
        dag: "daily_orders",
        run: `manual__${new Date().toISOString().slice(0, 10)}T00:00:00+00:00`,
      }),
    ],
    ["open", "/open?url=x"],
    ["dag", "/dag?dag=daily_orders"],
    ["run", withParams("/run", { ...run, task: "publish" })],
    ["pull", withParams("/pull", { ...run, task: "publish", key: "count" })],
    ["logs", withParams("/logs", { ...run, task: "publish", try: 1 })],
    ["history", withParams("/history", { dag: after?.dagId, task: after?.taskId })],
    ["diff", withParams("/diff", { before: before?.id, after: after?.id })],
    ["compare", withParams("/compare", { dag: after?.dagId, run: after?.runId })],
    ["storage", "/storage"],
    ["examples", "/examples"],
    ["status", "/status"],
    ["not found", "/nowhere"],
  ];
}

/** All that a change of theme can break. */
const COLOUR_RULES = ["color-contrast", "link-in-text-block"];

for (const [width, themes] of [
  [1440, ["light", "dark"]],
  [390, ["light"]],
] as const) {
  test(`no page has an axe violation or scrolls sideways at ${width} px`, async ({ page, demo }) => {
    test.setTimeout(300_000);
    await page.setViewportSize({ width, height: 900 });
    for (const [name, address, button] of await screens(page, demo.url)) {
      await page.goto(demo.url + address, { waitUntil: "networkidle" });
      if (button) {
        await page.getByRole("button", { name: button }).first().click();
        await page.getByRole("dialog").getByRole("button").nth(0).waitFor();
        await expect(page.locator("[role=dialog] [class*=animate-spin]")).toHaveCount(0);
      }
      await page.evaluate(AXE_SOURCE);
      for (const colorScheme of themes) {
        await page.emulateMedia({ colorScheme });
        await page.evaluate(() =>
          Promise.allSettled(
            document
              .getAnimations()
              .filter((one) => one instanceof CSSTransition)
              .map((one) => one.finished),
          ),
        );
        const violations = await page.evaluate(
          // Describing each element that passes would take as long as the checks.
          async ({ scope, runOnly }) =>
            (await axe.run(scope, { runOnly, resultTypes: ["violations"] })).violations,
          {
            scope: button ? "[role=dialog]" : "html",
            runOnly: colorScheme === "dark" ? COLOUR_RULES : undefined,
          },
        );
        const faults = violations.flatMap(({ id, nodes }) =>
          nodes.slice(0, 2).map((node) => `${id}: ${node.html.slice(0, 160)}`),
        );
        expect.soft(faults, `${name}, ${colorScheme}`).toEqual([]);
      }
      expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(width);
    }
  });
}

test("the palette jumps to a DAG, task, key, run or page by keyboard", async ({ page, airflow3 }) => {
  await page.goto(`${airflow3.url}/status`, { waitUntil: "networkidle" });
  for (const [typed, address] of [
    ["FAN_O", "/?dag=fan_out"],
    ["ringk", "/?task=ringkas"],
    ["한", `/?key=${encodeURIComponent("한글")}`],
    ["empty_li", "/?key=empty_list"],
    ["T00:10", "/?run=manual__2026-11-02T00%3A10%3A00%2B00%3A00"],
    ["stor", "/storage"],
  ] as const) {
    await page.keyboard.press("Control+k");
    await page.getByRole("dialog").getByRole("combobox").fill(typed);
    await expect(page.getByRole("option", { name: /Search inside values/ })).toBeVisible();
    await page.keyboard.press("Enter");
    await expect(page).toHaveURL(airflow3.url + address);
  }
});
