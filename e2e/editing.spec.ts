import type { Page } from "@playwright/test";
import { xcomHref } from "@/lib/links";
import { changesOn } from "@/test/support/changes";
import { mockAirflow } from "@/test/support/mock-airflow";
import { launch, startProduct } from "@/test/support/product";
import { expect, test } from "@/test/support/test";

const TASK = { dag: "dag_xcom", task: "ringkas" };
const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).last().click();

/** Each test deletes what it adds, since the demo is shared. */
async function added(url: string, key: string, text: string) {
  const api = changesOn(url);
  await api.add({ ...TASK, run: (await api.row(TASK)).runId, key, text });
  return { api, row: await api.row({ ...TASK, key }) };
}

test("adds, edits and deletes a value with every digit", async ({ page, demo }) => {
  const api = changesOn(demo.url);
  await page.goto(`${demo.url}/?${new URLSearchParams({ ...TASK, run: (await api.row(TASK)).runId })}`);
  await press(page, "Add an XCom");
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Key").fill("a/b?");
  await dialog.getByLabel("Value as JSON").fill("{'n': 1}");
  await press(page, "Review");
  await expect(dialog.getByRole("alert")).toContainText("double quotes");
  await dialog.getByLabel("Value as JSON").fill('{"n": 9007199254740993, "x": 1}');
  await press(page, "Review");
  await press(page, "Add");
  await expect(page.getByRole("heading", { name: "a/b?" })).toBeVisible();

  await press(page, "Edit");
  const field = dialog.getByLabel("Value as JSON");
  await field.fill((await field.inputValue()).replace('"x": 1', '"x": 1.0'));
  await press(page, "Review");
  await expect(dialog.getByRole("region", { name: "The change" })).toContainText("int → float");
  await press(page, "Save");
  await expect(page.getByRole("cell", { name: '{"n": 9007199254740993, "x": 1.0}' })).toBeVisible();

  await press(page, "Delete");
  await expect(dialog).toContainText("cannot be undone");
  await press(page, "Delete");
  await expect(page.getByRole("cell", { name: "a/b?" })).toBeHidden();
  expect(await api.rows({ key: "a/b?" })).toEqual([]);
});

test("a secret is edited unmasked, and a mask is never saved", async ({ page, demo }) => {
  const { api, row } = await added(demo.url, "login", '{"password": "hunter-1"}');
  expect(await (await page.request.get(`${demo.url}/api/xcoms/${row.id}/draft`)).text()).not.toContain(
    "hunter",
  );
  expect((await api.edit(row.id, row.preview)).error?.message).toMatch(/mask/);
  await page.goto(demo.url + xcomHref(row));
  await press(page, "Edit");
  await press(page, "Reveal and edit");
  await expect(page.getByLabel("Value as JSON")).toHaveValue(/hunter-1/);
  await page.getByLabel("Value as JSON").fill('{"password": "hunter-2"}');
  await press(page, "Review");
  await expect(page.getByRole("region", { name: "The change" })).toContainText("secret changed");
  await press(page, "Save");
  await expect.poll(() => api.raw(row.id)).toBe('{"password": "hunter-2"}');
  await api.remove(row.id);
});

test("notices a change made in the meantime, and keeps what was typed", async ({ page, demo }) => {
  const { api, row } = await added(demo.url, "contested", "1");
  await page.goto(demo.url + xcomHref(row));
  await press(page, "Edit");
  await page.getByLabel("Value as JSON").fill("2");
  await press(page, "Review");
  await expect(page.getByRole("button", { name: "Save" })).toBeVisible();
  await api.edit(row.id, "333");
  await press(page, "Save");
  await press(page, "Keep my text and review it against the new value");
  await expect(page.getByRole("dialog").getByRole("alert")).toBeHidden();
  await press(page, "Review");
  await expect(page.getByRole("region", { name: "The change" })).toHaveText(/333.*2$/);
  expect(await api.raw(row.id)).toBe("333");
  await api.remove(row.id);
});

test("refuses a tuple's edit, a key that exists or has no address, and a task that does not", async ({
  demo,
}) => {
  const api = changesOn(demo.url);
  const tuple = (await api.rows({ dag: "value_types" })).find((row) => row.type === "tuple");
  expect((await api.edit(tuple?.id ?? "", "[1]")).error?.message).toMatch(/type would be lost/);
  const place = { ...TASK, run: (await api.row(TASK)).runId, key: "return_value", text: "1" };
  expect((await api.add(place)).error?.code).toBe("xcom_exists");
  expect((await api.add({ ...place, map: 3 })).error?.code).toBe("no_such_task");
  expect((await api.add({ ...place, key: ".." })).error?.message).toContain(
    "could never change or delete it",
  );
});

test("an Airflow that would store a string is not asked to, and a lost write is noticed", async ({
  page,
  airflow3,
}) => {
  const [old, forgetful] = await Promise.all(
    ["3.1.8", "3.4.1"].map(async (version) => {
      const mock = await mockAirflow(version);
      const product = await startProduct(
        ["--database-url", airflow3.fixture.databaseUrl, "--airflow-url", mock.access.url],
        {
          XCOM_BROWSER_AIRFLOW_USERNAME: "admin",
          XCOM_BROWSER_AIRFLOW_PASSWORD: "right",
        },
      );
      mock.intercept = ({ url }, response) =>
        url?.includes("/dagRuns/") === true && Boolean(response.end("{}"));
      return { url: product.url, stop: () => product.stop().then(mock.stop) };
    }),
  );
  const row = await changesOn(airflow3.url).row(TASK);
  await page.goto(old?.url + xcomHref(row));
  await press(page, "Edit");
  await expect(page.getByRole("dialog")).toContainText("would store the value as a string");
  expect((await changesOn(forgetful?.url ?? "").edit(row.id, "2")).error?.code).toBe("not_as_sent");
  await Promise.all([old?.stop(), forgetful?.stop()]);
});

test("--read-only has no buttons, and the server refuses", async ({ page, airflow3 }) => {
  const product = await startProduct(["--database-url", airflow3.fixture.databaseUrl, "--read-only"]);
  const api = changesOn(product.url);
  const row = await api.row(TASK);
  await page.goto(product.url + xcomHref(row));
  await expect(page.getByRole("button", { name: "Copy link" })).toBeVisible();
  await expect(page.getByRole("button", { name: /^(Edit|Delete|Add an XCom)$/ })).toHaveCount(0);
  const answers = [await api.add({}), await api.edit(row.id, "1"), await api.remove(row.id)];
  expect(answers.map(({ error }) => error?.code)).toEqual(["read_only", "read_only", "read_only"]);
  await product.stop();
});

test("another Airflow's API is found out and sent no edit; a version holds on any instance", async ({
  airflow3,
}) => {
  const other = await mockAirflow("3.4.1");
  const methods = new Set<unknown>();
  other.intercept = ({ method, url }) => url?.includes("xcomEntries") === true && !methods.add(method);
  const args = ["--database-url", airflow3.fixture.databaseUrl, "--airflow-url", other.access.url];
  const env = { XCOM_BROWSER_AIRFLOW_USERNAME: "admin", XCOM_BROWSER_AIRFLOW_PASSWORD: "right" };
  const check = launch(["check", ...args], env);
  expect(await check.exitCode).toBe(1);
  expect(check.output()).toMatch(/failed +Airflow .*is unknown to the Airflow at/);

  const product = await startProduct(args, env);
  const api = changesOn(product.url);
  const { id } = await api.row(TASK);
  const { version } = await (await fetch(`${product.url}/api/xcoms/${id}/draft`)).json();
  methods.clear();
  const answer = await fetch(`${product.url}/api/xcoms/${id}`, {
    method: "PATCH",
    body: JSON.stringify({ text: "1", version }),
  });
  expect((await answer.json()).error.code).toBe("other_airflow");
  expect([...methods]).toEqual([]);

  const second = await startProduct(args, env);
  expect((await (await fetch(`${second.url}/api/xcoms/${id}/draft`)).json()).version).toBe(version);
  await Promise.all([product.stop(), second.stop(), other.stop()]);
});
