/** Sign-in behind a proxy, and its faults. `e2e/live/sign-in.spec.ts` proves the permissions on a real Airflow. */
import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { browserOptions } from "@/test/support/browser";
import { openFixture } from "@/test/support/fixtures";
import { mockAccounts } from "@/test/support/mock-accounts";
import { startProduct } from "@/test/support/product";
import { freePort } from "@/test/support/servers/process";
import { signIn } from "@/test/support/sign-in";
import { test as base, expect } from "@/test/support/test";
import { openTriggerForm } from "@/test/support/trigger";

interface Shared {
  url: string;
  airflowIsDown: boolean;
  hidesXcoms?: boolean;
}

/** The proxy rewrites Host and names the client, as nginx does. */
const test = base.extend<{ shared: Shared }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
  shared: async ({}, use) => {
    const [fixture, port] = await Promise.all([openFixture("3.4-sqlite"), freePort()]);
    const airflow = await mockAccounts(["dag_xcom"], (path) => {
      if (shared.airflowIsDown) return [503, "down"];
      return shared.hidesXcoms && path.includes("xcomEntries") ? [403, { detail: "Forbidden" }] : undefined;
    });
    const shared: Shared = { url: `http://localhost:${port}`, airflowIsDown: false };
    const product = await startProduct(
      [
        "--database-url",
        fixture.databaseUrl,
        "--airflow-url",
        airflow.access.url,
        "--public-url",
        shared.url,
      ],
      { XCOM_BROWSER_SECRET: "s".repeat(32) },
    );
    const proxy = createServer((request, response) => {
      const headers = { ...request.headers, host: "upstream", "x-forwarded-for": "192.0.2.1" };
      const upstream = forward(product.url + request.url, { method: request.method, headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
      );
      request.pipe(upstream.on("error", () => response.destroy()));
    });
    await once(proxy.listen(port, "127.0.0.1"), "listening");
    await use(shared);
    proxy.close().closeAllConnections();
    await Promise.all([product.stop(), airflow.stop()]);
    await fixture.close();
  },
});

test("behind a proxy, someone signs in, returns to their link and triggers", async ({ page, shared }) => {
  await page.goto(`${shared.url}/?task=ringkas`);
  await signIn(page, "admin", "right");
  await expect(page).toHaveURL(`${shared.url}/?task=ringkas`);
  await expect(page.getByText(/rata_rata/).first()).toBeVisible();
  expect(await page.evaluate(() => document.cookie)).not.toContain("session");

  const form = await openTriggerForm(page, shared.url, "dag_xcom");
  await form.getByRole("button", { name: "Trigger run" }).click();
  await expect(page).toHaveURL(/run=manual__/);

  const foreign = await page.request.post(`${shared.url}/sign-out`, {
    headers: { origin: "http://example.com" },
  });
  expect(foreign.status()).toBe(403);
  await page.getByRole("button", { name: "Sign out admin" }).click();
  await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
  expect((await page.request.get(`${shared.url}/api/xcoms`)).status()).toBe(401);
});

test("signing out blanks other tabs and the way back, and ends copies of the cookie", async ({
  playwright,
  shared,
}) => {
  const browser = await playwright.chromium.launch({
    ...browserOptions.launchOptions,
    ignoreDefaultArgs: ["--disable-back-forward-cache"],
  });
  const context = await browser.newContext();
  const [page, other] = [await context.newPage(), await context.newPage()];
  await page.goto(`${shared.url}/?task=ringkas`);
  await signIn(page, "admin", "right");
  await expect(page.getByText(/rata_rata/).first()).toBeVisible();
  await other.goto(`${shared.url}/?task=ringkas`, { waitUntil: "networkidle" });
  await expect(other.getByText(/rata_rata/).first()).toBeVisible();
  const cookie = (await context.cookies()).map(({ name, value }) => `${name}=${value}`).join("; ");
  const withCopy = async () => (await fetch(`${shared.url}/api/xcoms`, { headers: { cookie } })).status;
  expect(await withCopy()).toBe(200);

  await page.getByRole("button", { name: "Sign out admin" }).click();
  await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
  await expect(other.getByRole("heading", { name: "Sign in" })).toBeVisible();
  await page.evaluate(() => history.back());
  await expect(page).toHaveURL(/sign-in\?next=.*ringkas/);
  expect(await page.content()).not.toContain("rata_rata");
  expect(await withCopy()).toBe(401);
  await browser.close();
});

test("an outage is not taken for being signed out, and the page returns afterwards", async ({
  page,
  shared,
}) => {
  await page.goto(`${shared.url}/status`);
  await signIn(page, "admin", "right");
  await expect(page.getByText("SQLite")).not.toContainText("airflow.db");
  // Signing in again gives a token that has not been checked yet.
  await page.request.post(`${shared.url}/sign-in`, {
    form: { username: "admin", password: "right" },
    maxRedirects: 0,
  });
  shared.airflowIsDown = true;
  await page.goto(`${shared.url}/?task=ringkas`);
  await expect(page.getByText("failed with status 503")).toBeVisible();
  await expect(page.getByRole("button", { name: "Sign out admin" })).toBeVisible();
  shared.airflowIsDown = false;
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(page.getByText(/rata_rata/).first()).toBeVisible();
});

test("a trigger after the sign-in has ended says so", async ({ page, shared }) => {
  await page.goto(shared.url);
  await signIn(page, "admin", "right");
  await expect(page.getByText(/rata_rata/).first()).toBeVisible();
  const form = await openTriggerForm(page, shared.url, "dag_xcom");
  await page.context().clearCookies();
  await form.getByRole("button", { name: "Trigger run" }).click();
  await expect(form.getByRole("alert")).toContainText(/sign in/i);
});

test("someone who may not read XComs is told so, and not that there are none", async ({ page, shared }) => {
  shared.hidesXcoms = true;
  await page.goto(shared.url);
  await signIn(page, "admin", "right");
  await expect(page.getByRole("complementary", { name: "Permissions" })).toContainText("read on XComs");
  await expect(page.getByText("No XComs yet")).toBeHidden();
});

test("nobody gets in while Airflow is down, or after five wrong passwords", async ({
  page,
  request,
  shared,
}) => {
  const asScript = () =>
    request.get(`${shared.url}/api/xcoms`, { headers: { authorization: "Bearer token-0" } });
  shared.airflowIsDown = true;
  await page.goto(shared.url);
  await signIn(page, "admin", "right");
  await expect(page.getByText("failed with status 503")).toBeVisible();
  expect((await asScript()).status()).toBe(503);
  expect(await (await request.get(`${shared.url}/api/health`)).json()).toEqual({ status: "ok" });
  shared.airflowIsDown = false;
  expect((await (await asScript()).json()).rows).not.toEqual([]);

  for (const password of "abcde")
    await request.post(`${shared.url}/sign-in`, { form: { username: "admin", password } });
  await signIn(page, "admin", "right");
  await expect(page.getByText("Too many failed sign-ins")).toBeVisible();
});

test("without sign-in, a request through a proxy is refused", async ({ request, airflow3 }) => {
  for (const header of ["x-forwarded-for", "x-forwarded-host", "forwarded"]) {
    const response = await request.get(`${airflow3.url}/api/xcoms`, { headers: { [header]: "example.com" } });
    expect([response.status(), (await response.json()).error.code]).toEqual([403, "proxied"]);
  }
});
