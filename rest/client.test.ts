import { afterEach, describe, expect, it } from "vitest";
import { dagLink, runLink, taskLink } from "@/lib/airflow/links";
import { type MockAirflow, mockAirflow } from "@/test/support/mock-airflow";
import { checkAirflow } from "./check";
import { AirflowClient } from "./client";
import { restControl } from "./control";
import type { AirflowAccess } from "./sign-in";
import { restXcoms } from "./xcom-writer";

let mock: MockAirflow;
afterEach(() => mock?.stop());

async function connect(version: string, prefix = "", timeoutMs?: number) {
  mock = await mockAirflow(version, prefix);
  return restControl(new AirflowClient(mock.access, timeoutMs));
}
const request = { dagId: "d", conf: '{"n": 9007199254740993, "f": 1.0}', runId: "manual__1+00:00" };

describe("the REST client", () => {
  it.each([
    ["2.11.2", '{"dag_run_id":"manual__1+00:00","conf":{"n": 9007199254740993, "f": 1.0}}'],
    [
      "3.1.8",
      '{"dag_run_id":"manual__1+00:00","logical_date":null,"conf":{"n": 9007199254740993, "f": 1.0}}',
    ],
  ])("triggers on %s under a path prefix, with the conf as typed", async (version, body) => {
    const control = await connect(version, "/team/airflow");
    expect(await control.runExists(request)).toBe(false);
    expect(await control.trigger(request)).toEqual({ dagId: "d", runId: request.runId });
    expect(mock.triggers).toEqual([body]);
    expect(await control.runExists(request)).toBe(true);
  });

  it.each([401, 403])("renews a token refused with %i", async (status) => {
    const control = await connect("3.1.8");
    await control.unpause("d");
    await control.unpause("d");
    expect(mock.tokensIssued).toBe(1);
    mock.refuseToken(status);
    await control.trigger(request);
    expect([mock.tokensIssued, mock.triggers.length]).toEqual([2, 1]);
  });

  it("finds the API again after an upgrade", async () => {
    const control = await connect("2.11.2");
    expect(await control.version()).toBe("2.11.2");
    mock.version = "3.4.1";
    await control.trigger(request);
    expect(await control.version()).toBe("3.4.1");
    expect(mock.triggers[0]).toContain('"logical_date":null');
  });

  it("passes on a refusal without the SQL in it", async () => {
    const control = await connect("3.1.8");
    await control.trigger(request);
    await expect(control.trigger(request)).rejects.toMatchObject({
      status: 409,
      message: "Airflow refused: a run with this run id or logical date already exists.",
    });
  });

  it.each(["2.11.2", "3.4.1"])("names the permission that a refused call needs on %s", async (version) => {
    const control = await connect(version);
    mock.intercept = ({ method, url }, response) =>
      method !== "GET" && url !== "/auth/token" && Boolean(response.writeHead(403).end("{}"));
    await expect(control.trigger(request)).rejects.toThrow(/admin do this. Triggering needs/);
    const at = { dagId: "d", runId: "r", taskId: "t", mapIndex: -1, key: "k" };
    await expect(restXcoms(new AirflowClient(mock.access)).edit(at, "1")).rejects.toThrow(
      / and edit on XComs\.$/,
    );
  });

  it("gives up on a slow API", async () => {
    const control = await connect("3.1.8", "", 100);
    mock.intercept = () => true;
    await expect(control.version()).rejects.toMatchObject({ code: "airflow_timeout" });
  });

  it("refuses a name that would reach another endpoint", async () => {
    await expect((await connect("3.1.8")).unpause("..")).rejects.toMatchObject({ code: "bad_name" });
  });
});

describe("checkAirflow", () => {
  const checkOf = (access: AirflowAccess) => checkAirflow(new AirflowClient(access));

  it("reports the version and working credentials", async () => {
    await connect("3.1.8");
    expect(await checkOf(mock.access)).toEqual({
      version: "3.1.8",
      credentialsWork: true,
      problem: null,
    });
  });

  it.each([
    ["2.11.2", /AIRFLOW__API__AUTH_BACKENDS=airflow.api.auth.backend.basic_auth/],
    ["3.1.8", /refused the sign-in of admin/],
  ])("says how to mend a refused sign-in on %s", async (version, advice) => {
    await connect(version);
    const check = await checkOf({ ...mock.access, password: "wrong-one" });
    expect(check).toMatchObject({ version, credentialsWork: false });
    expect(check.problem?.message).toMatch(advice);
    expect(check.problem?.message).not.toContain("wrong-one");
  });

  it.each([
    [200, { "content-type": "text/html" }, "airflow_not_api"],
    [503, { "content-type": "text/html" }, "airflow_failed"],
    [302, { location: "/login?next=x" }, "airflow_redirect"],
  ])("names a proxy that answers %i", async (status, headers, code) => {
    await connect("3.1.8");
    mock.intercept = (_, response) => Boolean(response.writeHead(status, headers).end("<html>"));
    expect((await checkOf(mock.access)).problem?.code).toBe(code);
  });

  it("does not blame permissions when Airflow 2 answers a wrong password with 403", async () => {
    await connect("2.11.2");
    mock.refuseToken(403);
    const { problem } = await checkOf({ ...mock.access, password: "wrong-one" });
    expect(problem?.message).toMatch(/refused the sign-in of admin: the password is wrong/);
  });

  it("names TLS to a port that has none", async () => {
    await connect("3.1.8");
    const { problem } = await checkOf({ ...mock.access, url: mock.access.url.replace("http", "https") });
    expect(problem?.message).toMatch(/does not speak TLS on that port. Check whether .* http:/);
  });

  it("names an API that is down", async () => {
    await connect("3.1.8");
    await mock.stop();
    expect((await checkOf(mock.access)).problem?.message).toMatch(/nothing is listening/);
  });
});

it("links to Airflow's interface in each version's form", () => {
  const task = { dagId: "d", runId: "a+b:c", taskId: "g.t", mapIndex: 2 };
  const two = { url: "http://airflow.test/x", major: 2 } as const;
  const three = { ...two, major: 3 } as const;
  expect(dagLink(two, "d")).toBe("http://airflow.test/x/dags/d/grid");
  expect(taskLink(two, task)).toMatch(/\/dags\/d\/grid\?dag_run_id=a%2Bb%3Ac&task_id=g.t&map_index=2$/);
  expect(runLink(three, task)).toBe("http://airflow.test/x/dags/d/runs/a%2Bb%3Ac");
  expect(taskLink(three, task)).toMatch(/\/tasks\/g.t\/mapped\/2$/);
  expect(taskLink(three, { ...task, mapIndex: -1 }, { id: "r", index: 1 })).toMatch(
    /\/tasks\/g.t\?region_id=r&region_index=1$/,
  );
});
