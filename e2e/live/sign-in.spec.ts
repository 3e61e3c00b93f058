import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import type { XcomRow } from "@/lib/airflow/models";
import { withParams } from "@/lib/url";
import { isAirflow2 } from "@/test/airflow/install";
import { type Fab, test, type User } from "@/test/live/fab";
import { VERSION } from "@/test/live/version";
import { execute } from "@/test/support/fixtures";
import { discoverRoutes, RUN, TASK, visits } from "@/test/support/routes";
import { ROOT } from "@/test/support/servers/process";
import { signIn } from "@/test/support/sign-in";
import { runState } from "@/test/support/trigger";

/** Only in the values and logs of `dag_xcom`. */
const CONTENT = /rata_rata|jumlah_data/;

/** The API of Airflow 2.7 gives logs to anyone who may read the task. */
const CHECKS_LOG_PERMISSION = VERSION !== "2.7.3";

async function ask(fab: Fab, user: User | null, path: string, init: RequestInit = {}) {
  const headers = { ...init.headers, ...(user && { authorization: await fab.authorization(user) }) };
  const response = await fetch(new URL(path, fab.url), { ...init, headers, redirect: "manual" });
  return { status: response.status, text: await response.text() };
}

const json = async (fab: Fab, user: User, path: string) => JSON.parse((await ask(fab, user, path)).text);

async function dagsWithXcoms(fab: Fab, user: User): Promise<string[]> {
  return (await json(fab, user, "/api/suggest?field=dag")).names;
}

async function returnValue(fab: Fab, task: string): Promise<XcomRow> {
  return (await json(fab, "everything", withParams("/api/xcoms", { ...RUN, task }))).rows[0];
}

test.describe.configure({ mode: "serial" });

test("people see the DAGs that Airflow lets them read", async ({ fab }) => {
  expect(await dagsWithXcoms(fab, "leaver")).toEqual(["dag_xcom", "fan_out"]);
  // Withdrawn now and checked last, so that the wait overlaps the other tests.
  await execute(
    fab.airflow.databaseUrl,
    `delete from ab_permission_view_role where role_id = (select id from ab_role where name = 'leaver')
      and permission_view_id in (select p.id from ab_permission_view p
        join ab_view_menu m on m.id = p.view_menu_id where m.name = 'DAG:dag_xcom')`,
  );
  expect((await dagsWithXcoms(fab, "everything")).length).toBeGreaterThan(8);
  expect((await ask(fab, "everything", "/status")).text).toContain("the XComs of all DAGs");
  expect(await dagsWithXcoms(fab, "outsider")).toEqual(["fan_out"]);
  expect(await dagsWithXcoms(fab, "no_xcoms")).toEqual([]);
  expect(await dagsWithXcoms(fab, "no_runs")).toEqual([]);
  expect((await ask(fab, "no_xcoms", "/")).text).toContain("does not let you read XComs");
});

for (const via of ["database", "API"])
  test(`through the ${via}, every route keeps to the permissions of Airflow ${VERSION}`, async ({
    fab: both,
  }) => {
    const fab = via === "API" ? { ...both, url: both.apiOnlyUrl } : both;
    const [{ id }, { id: otherId }] = [
      await returnValue(fab, "ringkas"),
      await returnValue(fab, "baca_sensor"),
    ];
    for (const route of discoverRoutes()) {
      const visit = visits({ id, otherId })[route];
      if (!visit) throw new Error(`test/support/routes.ts has no request for ${route}.`);
      const { needs, query = {}, body, shows, open } = visit;
      if (via === "API" && route.includes("/storage")) continue;
      const [method, path = ""] = route.replace("{id}", id).split(" ");
      const as = (user: User | null) =>
        ask(fab, user, withParams(path, query), { method, body: JSON.stringify(body) });

      expect.soft((await as(null)).status, `${route}, signed out`).toBe(open ? 200 : 401);
      const sees: [User, boolean][] = [
        ["everything", true],
        ["insider", true],
        ["outsider", false],
        ["no_runs", false],
        ["no_xcoms", needs !== "xcoms"],
        ["no_logs", needs !== "logs" || !CHECKS_LOG_PERMISSION],
      ];
      for (const [user, permitted] of sees) {
        const { status, text } = await as(user);
        const label = `${route} as ${user}: ${text.slice(0, 300)}`;
        expect.soft(status, label).toBeLessThan(500);
        if (shows) expect.soft(shows.test(text), label).toBe(permitted);
        // It prints the source of the examples that come with the product.
        if (path === "/examples") continue;
        if (!permitted || (user === "no_xcoms" && needs !== "logs"))
          expect.soft(CONTENT.test(text), label).toBe(false);
        if (user === "insider") expect.soft(/awkward_values|flow_shapes/.test(text), label).toBe(false);
      }
    }
  });

test("fewer rights never unmask, and show no more than Airflow does", async ({ fab }) => {
  const task = { ...RUN, dag: "value_types", task: "read_values" };
  const renderedFor = async (user: User) =>
    (await json(fab, user, withParams("/api/run/task", task))).rendered;
  const table = Number.parseFloat(VERSION) >= 3.4 ? "rtif_v2" : "rendered_task_instance_fields";
  await execute(
    fab.airflow.databaseUrl,
    `update ${table} set rendered_fields = '{"op_args": ["pulled-1", "made-up-password"]}' where ${
      table === "rtif_v2"
        ? "task_instance_id in (select id from task_instance where task_id = 'read_values')"
        : "task_id = 'read_values'"
    }`,
  );
  for (const user of ["everything", "no_xcoms"] as const)
    expect(await renderedFor(user)).toEqual([{ name: "op_args", text: '["pulled-1", "***"]' }]);
  const inAirflow = `${fab.airflow.airflowUrl}/api/v${isAirflow2(VERSION) ? 1 : 2}/dags/${task.dag}/dagRuns/${encodeURIComponent(task.run)}/taskInstances/${task.task}`;
  expect((await ask(fab, "no_xcoms", inAirflow)).text).toContain("pulled-1");
  expect((await ask(fab, "no_runs", inAirflow)).status).toBe(403);
  expect(await renderedFor("no_runs")).toBeFalsy();
});

test("a DAG's code is read only for those to whom Airflow shows it", async ({ fab }) => {
  const path = "/api/readers?dag=price_tracking&task=process_data";
  expect((await json(fab, "everything", path)).readers).toMatchObject([
    { taskId: "saving_data", via: "code" },
  ]);
  expect(await json(fab, "no_xcoms", path)).toMatchObject({
    readers: [],
    complete: false,
    unseen: expect.arrayContaining([expect.stringContaining("DAG Code")]),
  });
});

test("the database's host and the log folder are for those who may read every DAG", async ({ fab }) => {
  for (const place of [new URL(fab.airflow.databaseUrl).host, fab.airflow.logsDir]) {
    expect((await ask(fab, "everything", "/status")).text).toContain(place);
    expect((await ask(fab, "insider", "/status")).text).not.toContain(place);
  }
});

test("every server action needs a sign-in, and acts as that person", async ({ fab }) => {
  const submission = { dagId: "dag_xcom", runId: "refused", conf: "{}", unpause: false, repeated: false };
  const { id } = await returnValue(fab, "ringkas");
  const calls: Record<string, [unknown, RegExp]> = {
    trigger: [submission, /does not let you/],
    unpause: [{ dagId: "dag_xcom" }, /does not let you/],
    addXcom: [{ ...RUN, task: "ringkas", key: "new", text: "1" }, /no_such_task|cannot_change/],
    editXcom: [{ id, version: "any", text: "1" }, /not_found/],
    deleteXcom: [{ id, version: "any" }, /not_found/],
  };
  const manifest = JSON.parse(
    readFileSync(join(ROOT, ".next/server/server-reference-manifest.json"), "utf8"),
  );
  const actions = Object.entries<{ exportedName: string }>(manifest.node);
  expect(actions.map(([, { exportedName }]) => exportedName).sort()).toEqual(Object.keys(calls).sort());
  for (const [actionId, { exportedName }] of actions) {
    const [argument, refusal = /$^/] = calls[exportedName] ?? [];
    const init = { method: "POST", headers: { "next-action": actionId }, body: JSON.stringify([argument]) };
    for (const path of ["/", "/sign-in", "/api/health"]) {
      const { status } = await ask(fab, null, path, init);
      expect(status, `${exportedName} at ${path}`).toBe(path === "/sign-in" ? 303 : 401);
    }
    expect((await ask(fab, "outsider", "/", init)).text, exportedName).toMatch(refusal);
  }
  expect((await ask(fab, "everything", withParams("/api/run", { ...RUN, run: "refused" }))).status).toBe(404);
});

test("an edit is Airflow's to allow or refuse", async ({ fab }) => {
  const add = { method: "POST", body: JSON.stringify({ ...TASK, key: "added", text: '{"n": 1}' }) };
  const answers = [
    await ask(fab, "everything", "/api/xcoms", add),
    await ask(fab, "insider", "/api/xcoms", add),
  ];
  const [refused, done] = answers.map(({ text }) => text);
  const writes = Number.parseFloat(VERSION) >= 3.3;
  expect(refused).toMatch(writes ? /does not let you/ : /cannot_change/);
  expect(done).toMatch(writes ? /"done":true/ : /cannot_change/);
});

test("a log that was fetched from Airflow for one person is not served to another", async ({ fab }) => {
  const path = withParams(`${fab.secondUrl}/api/logs`, TASK);
  expect((await ask(fab, "insider", path)).text).toContain("Ringkasan");
  expect((await ask(fab, "outsider", path)).status).toBe(403);
  expect((await ask(fab, "no_logs", path)).status).toBe(CHECKS_LOG_PERMISSION ? 403 : 200);
});

test("someone signs in, triggers as themselves, uses a second instance and signs out", async ({
  page,
  fab,
}) => {
  await page.goto(`${fab.url}/?dag=dag_xcom`);
  await signIn(page, "insider", "wrong");
  await expect(page.getByText("Airflow refused this sign-in")).toBeVisible();
  await signIn(page, " insider ", fab.airflow.password);
  await expect(page).toHaveURL(`${fab.url}/?dag=dag_xcom`);
  await expect(page.getByText(/rata_rata/).first()).toBeVisible();

  await page.goto(`${fab.url}/examples`);
  await page.getByRole("article", { name: "dag_xcom" }).getByRole("button", { name: "Trigger" }).click();
  await page.getByLabel("Run id").fill("by_insider");
  await page.getByRole("button", { name: "Trigger run" }).click();
  await expect(runState(page)).toHaveText(/queued/);
  // Dividing by the count fails unless Airflow's audit log names this person.
  await execute(
    fab.airflow.databaseUrl,
    "select 1 / count(*) from log where owner like '%insider%' and event like '%dag_run%'",
  );

  await page.goto(`${fab.secondUrl}/status`);
  await expect(page.getByText("the runs of 1 DAG and the XComs of 1 DAG")).toBeVisible();
  const cookie = (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join("; ");
  const withCopy = async (url: string) =>
    (await ask(fab, null, `${url}/api/xcoms`, { headers: { cookie } })).status;
  await page.getByRole("button", { name: "Sign out insider" }).click();
  await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
  expect(await withCopy(fab.secondUrl)).toBe(401);
  // The other instance learns of it from Airflow, where that revokes tokens.
  if (Number.parseFloat(VERSION) >= 3.4)
    await expect.poll(() => withCopy(fab.url), { timeout: 60_000 }).toBe(401);
  await page.goto(fab.url);
  await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
});

test("a pasted token signs in where Airflow issues tokens", async ({ page, fab }) => {
  const pasted = isAirflow2(VERSION) ? "made.up.token" : await fab.authorization("outsider");
  await page.goto(fab.url);
  await page.getByText("Paste a token").click();
  await page.getByLabel("Token").fill(pasted);
  await page.getByRole("button", { name: "Use this token" }).click();
  await expect(page.getByText(isAirflow2(VERSION) ? "Airflow refused" : "fan_out").first()).toBeVisible();
  expect((await ask(fab, null, "/api/xcoms", { headers: { authorization: "Bearer made.up" } })).status).toBe(
    401,
  );
});

test("a withdrawn permission takes effect", async ({ fab }) => {
  await expect.poll(() => dagsWithXcoms(fab, "leaver"), { timeout: 60_000 }).toEqual(["fan_out"]);
});
