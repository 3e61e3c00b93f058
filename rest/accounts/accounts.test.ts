import { expect, onTestFinished, test } from "vitest";
import { mockAccounts } from "@/test/support/mock-accounts";
import { Accounts } from "./accounts";

const ADMIN = { username: "admin", password: "right" };
type Answer = [number, unknown];

async function accountsOn(dagIds: string[], faults: [RegExp, Answer][] = [], inDatabase = dagIds.length) {
  const mock = await mockAccounts(dagIds, (path) => faults.find(([paths]) => paths.test(path))?.[1]);
  onTestFinished(mock.stop);
  return { mock, accounts: new Accounts(mock.access.url, async () => inDatabase) };
}

const MANY = Array.from({ length: 3050 }, (_, at) => `dag_${at}`);
const ANY_DAG: [RegExp, Answer] = [
  /dags\/xcom_browser\w+$/,
  [404, { detail: "Dag with id x was not found" }],
];

test("thousands of DAGs cost a call for each hundred, once for requests that come together", async () => {
  const { mock, accounts } = await accountsOn(MANY);
  const [viewer] = await Promise.all(Array.from({ length: 30 }, () => accounts.verify(ADMIN, "here")));
  expect(await viewer?.scope("all")).toEqual({ dags: MANY, xcoms: MANY, everyDag: false });
  expect(mock.calls.length).toBeLessThan(44);
});

test("someone is shown everything only if Airflow lists as many DAGs as the database holds", async () => {
  const scopeWith = async (inDatabase: number) =>
    (await (await accountsOn(["a"], [ANY_DAG], inDatabase)).accounts.verify(ADMIN)).scope("all");
  expect(await scopeWith(1)).toEqual({ dags: "all", xcoms: "all", everyDag: true });
  expect(await scopeWith(2)).toEqual({ dags: ["a"], xcoms: ["a"], everyDag: false });
});

const OTHER_MANAGER: [RegExp, Answer] = [
  /auth\/openapi/,
  [200, { info: { title: "Keycloak auth manager" } }],
];

test("under another auth manager, a DAG is asked about when it is needed, however many there are", async () => {
  const { mock, accounts } = await accountsOn(MANY, [
    OTHER_MANAGER,
    [/dags\/dag_3000\/.*xcomEntries/, [403, {}]],
  ]);
  const viewer = await accounts.verify(ADMIN);
  const scope = await viewer.scope(["dag_2999", "dag_3000", "unlisted"]);
  expect([scope.dags, scope.xcoms, scope.undecided?.length]).toEqual([
    ["dag_2999", "dag_3000"],
    ["dag_2999"],
    3048,
  ]);
  expect(mock.calls.filter((path) => path.includes("/dags/"))).toHaveLength(6);
});

test.each<[string, RegExp, Answer]>([
  ["airflow_open", /GET \/auth\/token/, [201, { access_token: "anyone" }]],
  ["airflow_failed", /dags$/, [502, "Bad Gateway"]],
  ["airflow_not_api", /xcomEntries/, [200, "<html>Sign in</html>"]],
  ["permissions_unknown", /xcomEntries/, [404, { detail: "Not Found" }]],
  ["permissions_unknown", /taskInstances$/, [500, {}]],
])("nobody gets in on %s from %s, and it is not held against them", async (code, paths, answer) => {
  const { accounts } = await accountsOn(["a"], [[paths, answer]]);
  for (let count = 0; count < 6; count++)
    await expect(accounts.verify(ADMIN, "here")).rejects.toMatchObject({ code });
});

test("a proxy's 404 does not pass for permission to read logs", async () => {
  const { accounts } = await accountsOn(["a"], [[/logs/, [404, { detail: "Not Found" }]]]);
  await expect((await accounts.verify(ADMIN)).mayReadLogs("a")).rejects.toMatchObject({ status: 502 });
});

test("parallel guesses cannot pass the limit, nor can one for a name that is signed in", async () => {
  const { accounts } = await accountsOn(["a"]);
  await accounts.verify(ADMIN, "there");
  const guess = (password: string) =>
    accounts.verify({ ...ADMIN, password }, "here").catch((error) => error.status);
  expect(await Promise.all([..."abcdefg"].map(guess))).toEqual([401, 401, 401, 401, 401, 429, 429]);
  expect(await guess("right")).toBe(429);
});

test("a session on Airflow 3 holds no password", async () => {
  const { accounts } = await accountsOn(["a"]);
  expect(await accounts.signIn(ADMIN, "here")).toEqual({ name: "admin", credentials: { token: "token-2" } });
});
