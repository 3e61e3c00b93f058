import { readFile } from "node:fs/promises";
import type { Locator, Page } from "@playwright/test";
import type { XcomRow } from "@/lib/airflow/models";
import { withParams } from "@/lib/url";
import { expect, test } from "@/test/support/test";
import { startWithValues } from "@/test/values/product";

let product: Awaited<ReturnType<typeof startWithValues>>;
test.beforeAll(async () => {
  product = await startWithValues();
});
test.afterAll(() => product.stop());

const api = (path: string) => fetch(`${product.url}/api/xcoms${path}`);

async function rowOf(key: string, dag = "awkward_values"): Promise<XcomRow> {
  return (await (await api(withParams("", { dag, key }))).json()).rows[0];
}

async function open(page: Page, key: string, dag?: string): Promise<Locator> {
  await page.goto(product.url + withParams("/", { key, xcom: (await rowOf(key, dag)).id }));
  return page.getByTestId("value-view");
}

const button = (view: Locator, name: string) => view.getByRole("button", { name, exact: true });
const tab = (view: Locator, name: string) => view.getByRole("tab", { name, exact: true });

async function copied(view: Locator, name: string): Promise<string> {
  const withMenu = view.or(view.page().getByRole("dialog"));
  await button(withMenu, name).click();
  await expect(button(withMenu, "Copied").first()).toBeVisible();
  return view.page().evaluate(() => navigator.clipboard.readText());
}

async function downloaded(trigger: Locator): Promise<string> {
  const [download] = await Promise.all([trigger.page().waitForEvent("download"), trigger.click()]);
  return readFile(await download.path(), "utf8");
}

test("each awkward value is shown as itself", async ({ page }) => {
  const shown: Record<string, RegExp> = {
    big_int: /int9007199254740993$/,
    float_one: /float1\.0$/,
    string_number: /str · 3 characters.*123$/,
    zero: /int0$/,
    false: /boolfalse$/,
    empty_string: /""$/,
    empty_list: /list · 0 items\[\]$/,
    none: /NoneTypenull$/,
    tuple_strings: /tuple · 2 items0: "1"1: "2"$/,
    set: /set · 2 items/,
    datetime_seoul: /2022-01-20T00:00:00\+09:00 \(Asia\/Seoul\)$/,
    proto: /__proto__: dict · 1 keyx: 1$/,
    numeric_keys: /"10": "ten""2": "two"$/,
    nan: /0: NaN1: -Infinity$/,
    nul: /"a\\u0000b"$/,
    korean: /안녕하세요 세계$/,
    dataclass: /class itself is not loaded.*Reading · 2 fields.*"roof"/,
    damaged_envelope: /does not fit its class.*"datetime.date"/,
    damaged_frame: /Parquet data is damaged/,
    damaged_json: /ends too early.*"password": "\*\*\*", "cut": \[1,$/,
    late_frame: /1: DataFrame/,
    elsewhere: /A reference to data kept elsewhere/,
    "a/b": /under a\/b$/,
    "hash#tag": /under hash#tag$/,
    한글: /under 한글$/,
  };
  for (const [key, text] of Object.entries(shown)) await expect(await open(page, key), key).toHaveText(text);
});

test("markup and script addresses stay text, and web addresses are links", async ({ page }) => {
  for (const [key, text] of Object.entries({ html: "<img src=x", script_url: "javascript:alert(1)" })) {
    const value = (await open(page, key)).getByRole("region", { name: "Value" });
    await expect(value).toContainText(text);
    await expect(value.locator("img, a")).toHaveCount(0);
  }
  const view = await open(page, "report");
  await expect(view.getByRole("tree").getByRole("link")).toHaveAttribute("href", "https://example.com/a?b=1");
});

test("JSON in a string is a string, with a labelled parsed view", async ({ page }) => {
  const view = await open(page, "string_json");
  await expect(view.getByRole("region", { name: "Value" })).toHaveText('{"a": 1}');
  await tab(view, "Parsed JSON").click();
  await expect(view).toHaveText(/The next task receives the string.*a: 1$/);
  await page.goBack();
  await expect(tab(view, "Text")).toHaveAttribute("aria-selected", "true");
});

test("copies keep every digit, as JSON, Python or a pull", async ({ page }) => {
  const view = await open(page, "big_int_nested");
  expect((await copied(view, "Copy JSON")).replace(/\s/g, "")).toBe(
    '{"ids":[9007199254740993,{"deep":-9007199254740995}]}',
  );
  await open(page, "tuple_strings");
  await button(view, "Copy as").click();
  expect(await copied(view, "Python literal")).toBe('("1", "2")');
  expect(await copied(view, "xcom_pull call")).toBe('ti.xcom_pull(task_ids="values", key="tuple_strings")');
});

test("a secret reaches the browser only after Reveal, and not after a reload", async ({ page }) => {
  const bodies: Promise<string>[] = [];
  page.on(
    "response",
    (response) => response.url().includes("/_next/") || bodies.push(response.text().catch(() => "")),
  );
  const view = await open(page, "credentials");
  await expect(view).toContainText('api_key: "***"');
  expect(await copied(view, "Copy JSON")).not.toContain("made-up");
  expect(await downloaded(view.getByRole("link", { name: "Download" }))).toContain('"api_key": "***"');
  expect((await Promise.all(bodies)).join()).not.toContain("made-up-key");

  await button(view, "Reveal").click();
  await expect(view).toContainText('api_key: "made-up-key"');
  await page.reload();
  await expect(view).toContainText('api_key: "***"');
});

test("the API masks a value unless asked to reveal it", async () => {
  const { id } = await rowOf("password");
  expect(await (await api(`/${id}`)).json()).toMatchObject({
    key: "password",
    text: '"***"',
    truncated: false,
  });
  expect(await (await api(`/${id}/raw`)).text()).toBe('"***"');
  expect(await (await api(`/${id}/raw?reveal=0`)).text()).toBe('"***"');
  expect(await (await api(`/${id}/raw?reveal=1`)).text()).toBe('"made-up-top-level"');
  expect((await api(`/${id}/raw?reveal=maybe`)).status).toBe(400);
  expect((await api(`/${id}?source=store`)).status).toBe(404);
  expect((await api("/no-such-id")).status).toBe(404);
});

test("a pickle is shown as data, with a warning", async ({ page }) => {
  const view = await open(page, "names_a_call", "pickled_values");
  await expect(view).toHaveText(/Unpickling runs any code.*never called.*posix\.system\(…\)0: "true"$/);
  await tab(view, "Raw").click();
  await expect(view).toContainText("000000  80 04");
  await expect(await open(page, "tuple_key", "pickled_values")).toContainText('("a", null): 1');
  await expect((await open(page, "dataframe", "pickled_values")).getByRole("columnheader").last()).toHaveText(
    "suhu int64",
  );
});

test("a DataFrame is a table with column types", async ({ page }) => {
  const view = await open(page, "typed_frame");
  await expect(view.getByRole("columnheader", { name: "local" })).toContainText("datetime64[ns, Asia/Seoul]");
  await expect(view.getByRole("row").nth(1)).toContainText("9007199254740993");
});

test("a nested list gets its own table, chart or text, and a link that reopens it", async ({ page }) => {
  const view = await open(page, "report");
  await view.getByRole("treeitem", { name: /^rows/ }).click();
  await tab(view, "Table").click();
  await view.getByRole("button", { name: /^n int/ }).click();
  expect(await downloaded(button(view, "CSV"))).toBe("\ufeffcity,n\r\n'=1+1,-2\r\nOslo,9\r\nSeoul,10\r\n");
  await view.getByText('"Oslo"').click();
  await page.goto(await copied(view, "Link"));
  await expect(view.getByRole("region", { name: "Selection" })).toContainText('["rows"][2]["city"]');

  await tab(view, "Tree").click();
  await view.getByRole("treeitem", { name: /^readings/ }).click();
  await tab(view, "Chart").click();
  await expect(view.getByRole("figure")).toContainText("min 25max 28mean 26.6");
  await view.getByRole("treeitem", { name: /^text/ }).click();
  await tab(view, "Text").click();
  expect(await view.getByRole("region", { name: "Value" }).innerText()).toBe("first line\n  second line");
});

test("a long list can be searched, expanded and scrolled to its end", async ({ page }) => {
  const view = await open(page, "long_list");
  await expect(view).toContainText("200,000 rows");
  await view.getByRole("grid").press("End");
  await expect(view.getByRole("grid").getByText('"row 199999"')).toBeInViewport();

  await tab(view, "Tree").click();
  await view.getByRole("searchbox").fill("ROW 123456");
  await expect(view.getByRole("treeitem", { selected: true }).locator("mark")).toHaveText("row 123456");
  await expect(view.getByRole("treeitem", { selected: true })).toBeInViewport();
  await button(view, "Expand all").click();
  await view.getByRole("tree").evaluate((tree) => tree.scrollTo(0, tree.scrollHeight));
  await expect(view.getByText('"row 199999"')).toBeInViewport();
  await view.getByRole("tree").press("End");
  await expect(view.getByRole("region", { name: "Selection" })).toContainText('[199999]["tags"][0]');
  await expect(view.getByRole("treeitem", { selected: true })).toBeInViewport();
});

test("a value past the limit is a masked download only", async ({ page }) => {
  const requested: string[] = [];
  page.on("request", (request) => requested.push(request.url()));
  const view = await open(page, "too_large");
  await expect(view).toContainText("Too large to open here");
  expect(requested.filter((url) => url.includes("/content"))).toEqual([]);
  const file = await downloaded(view.getByRole("link", { name: "Download" }));
  expect([file.slice(0, 25), file.slice(-3), file.length]).toEqual([
    '{"token":"***","text":"xx',
    'x"}',
    32_000_025,
  ]);
});

test("an offloaded value loads on request", async ({ page }) => {
  const view = await open(page, "offloaded");
  await expect(view).toContainText("A reference to a value in object storage");
  await button(view, "Load the value").click();
  await expect(view.getByRole("row").nth(1)).toHaveText('09007199254740993"서울"1.0');
});
