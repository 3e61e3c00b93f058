import { mkdir, mkdtemp, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { afterAll, describe, expect, it } from "vitest";
import { mockAirflow } from "@/e2e/support/mock-airflow";
import { loopPosition } from "./loop-position";
import { openLog, type TaskLogFacts } from "./open";
import { parseRecords } from "./parse";
import { DEFAULT_TEMPLATE, renderLogPath } from "./template";

const home = await mkdtemp(join(tmpdir(), "xcom-logs-"));
const logsDir = join(home, "logs");
afterAll(() => rm(home, { recursive: true }));

async function put(path: string, text: string) {
  await mkdir(dirname(join(logsDir, path)), { recursive: true });
  await writeFile(join(logsDir, path), text);
}

function facts(taskId: string, changes: Partial<TaskLogFacts> = {}): TaskLogFacts {
  return {
    task: { dagId: "d", runId: "r", taskId, mapIndex: -1 },
    tries: [{ number: 1, state: "success", attemptId: null }],
    state: "success",
    region: null,
    templates: ["{task_id}/{try_number}.log"],
    madeByDagsTest: false,
    logicalDate: "2024-01-02T03:04:05.000000Z",
    intervalStart: null,
    intervalEnd: null,
    loopPosition: "",
    ...changes,
  };
}

async function read(...request: Parameters<typeof openLog>) {
  const { bytes, ...log } = await openLog(...request);
  const messages = parseRecords(await bytes.read(0, bytes.size)).map((line) => line.message);
  await bytes.close();
  return { ...log, messages };
}

describe("templates", () => {
  const address = { ...facts("t"), ...facts("t").task, tryNumber: 2, attemptId: null };
  it.each([
    [DEFAULT_TEMPLATE, {}, "dag_id=d/run_id=r/task_id=t/attempt=2.log"],
    [DEFAULT_TEMPLATE, { mapIndex: 0 }, "dag_id=d/run_id=r/task_id=t/map_index=0/attempt=2.log"],
    [DEFAULT_TEMPLATE, { loopPosition: "pass=1" }, "dag_id=d/run_id=r/task_id=t/pass=1/attempt=2.log"],
    [
      "{{ ti.dag_id }}/{{ts}}/{{ try_number|default(ti.try_number) }}.log",
      {},
      "d/2024-01-02T03:04:05+00:00/2.log",
    ],
    ["{dag_id}/{log_position}/x/{try_number}.log", { loopPosition: "pass=1" }, "d/pass=1/x/2.log"],
    ["{{ ti.task_id }}{%- if ti.map_index != -1 %}m{% else %}u{% endif %}.log", {}, "tu.log"],
    ["{{ ti.__class__.__init__ }}.log", {}, undefined],
    ["{{ ti.run_id }}{% for a in b %}{% endfor %}", {}, undefined],
  ])("renders %s", (template, changes, path) => {
    expect(renderLogPath(template, { ...address, ...changes })).toBe(path);
  });

  it("never throws", () => {
    const pieces = fc.constantFrom(
      "{{",
      "}}",
      "{%",
      "%}",
      " if ",
      "else",
      "endif",
      "ti.map_index",
      "{",
      "}",
      "/",
    );
    fc.assert(
      fc.property(fc.array(pieces), (parts) => {
        expect(["string", "undefined"]).toContain(typeof renderLogPath(parts.join(""), address));
      }),
      { seed: 1 },
    );
  });

  it("places loops, forks and expansions as Airflow 3.4 does", () => {
    const regions = [
      { id: "a", nodeId: "loop", parent: null, forkedFrom: null },
      { id: "b", nodeId: "loop", parent: null, forkedFrom: "a" },
      { id: "c", nodeId: "t", parent: { id: "b", index: 3 }, forkedFrom: null },
      { id: "d", nodeId: "t", parent: null, forkedFrom: null },
    ];
    expect(loopPosition("t", { id: "a", index: 0 }, regions)).toBe("pass=0");
    expect(loopPosition("t", { id: "c", index: 1 }, regions)).toBe("pass=3.2/map=1");
    expect(loopPosition("t", { id: "d", index: 1 }, regions)).toBe("");
  });
});

describe("the log folder", () => {
  it("merges a trigger's log in by time", async () => {
    await put(
      "deferred/1.log",
      "[2024-01-02T00:00:01.000+0000] defer\n[2024-01-02T00:00:03.000+0000] resume",
    );
    await put("deferred/1.log.trigger.7.log", "[2024-01-02T09:00:02.000+0900] fired\n  detail\n");
    expect((await read(facts("deferred"), { logsDir })).messages).toEqual([
      "defer",
      "fired\n  detail",
      "resume",
    ]);
  });

  it("never reads outside it", async () => {
    await put("../1.log", "outside\n");
    await put("linked/other", "");
    await symlink(join(home, "1.log"), join(logsDir, "linked/1.log"));
    await symlink(home, join(logsDir, "linked-folder"));
    const absolute = facts("t", { templates: [join(home, "1.log")] });
    for (const task of [facts(".."), facts("linked"), facts("linked-folder"), absolute]) {
      const log = await read(task, { logsDir });
      expect(log.messages).toEqual([]);
      expect(log.missing?.message).toContain("leads out of");
    }
  });

  it("says where a missing log was looked for", async () => {
    const { missing } = await read(facts("gone"), { logsDir });
    expect(missing?.message).toContain(join(logsDir, "gone/1.log"));
    expect(missing?.message).toContain("--airflow-url");
  });

  it("shows the failed try while the next has not begun", async () => {
    await put("retry/1.log", "first\n");
    const tries = [1, 2].map((number) => ({ number, state: null, attemptId: null }));
    const log = await read(facts("retry", { tries, state: "up_for_retry" }), { logsDir });
    expect(log).toMatchObject({ try: 1, live: true, messages: ["first"] });
    await expect(read(facts("retry", { tries }), { logsDir }, 3)).rejects.toMatchObject({
      code: "no_such_try",
    });
  });
});

it("says why the API gave no log", async () => {
  const mock = await mockAirflow("3.1.8");
  await mock.stop();
  const { missing } = await read(facts("gone"), { logsDir, airflow: mock.access });
  expect(missing?.message).toMatch(/There is no file[\s\S]*nothing is listening/);
});
