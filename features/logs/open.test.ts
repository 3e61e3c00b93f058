import { appendFile, mkdir, mkdtemp, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { afterAll, describe, expect, it, onTestFinished } from "vitest";
import { loopPosition } from "@/db/runs/loop-position";
import { parseRecords } from "@/lib/logs/parse";
import { DEFAULT_TEMPLATE, renderLogPath } from "@/lib/logs/template";
import type { TaskTries } from "@/lib/source";
import { AirflowClient } from "@/rest/client";
import { restControl } from "@/rest/control";
import { mockAirflow } from "@/test/support/mock-airflow";
import { fileBytes, markOf, stillHolds } from "./bytes";
import { downloadLog } from "./download";
import { openLog } from "./open";

const home = await mkdtemp(join(tmpdir(), "xcom-logs-"));
const logsDir = join(home, "logs");
afterAll(() => rm(home, { recursive: true }));

async function put(path: string, text: string) {
  await mkdir(dirname(join(logsDir, path)), { recursive: true });
  await writeFile(join(logsDir, path), text);
}

function facts(taskId: string, changes: Partial<TaskTries> = {}): TaskTries {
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
    ['{{ ti.task_id | replace(".", "/") | upper }}.log', { taskId: "a.b" }, "A/B.log"],
    ["{{ logical_date }}.log", {}, "2024-01-02 03:04:05+00:00.log"],
    ["{logical_date}.log", {}, "2024-01-02T03:04:05+00:00.log"],
    ["{{ dag_run.logical_date.strftime('%Y/%m') }}/{{ logical_date.day }}.log", {}, "2024/01/2.log"],
    ["{{ ti.hostname }}.log", {}, undefined],
    ["{{ ti.__class__.__init__ }}.log", {}, undefined],
    ["{{ ti.run_id.constructor.constructor('return 1')() }}", {}, undefined],
    ["{{ ti.run_id }}{% for a in b %}{% endfor %}", {}, undefined],
  ])("renders %s", (template, changes, path) => {
    expect(renderLogPath(template, { ...address, ...changes })).toBe(path);
  });

  it("never throws", async () => {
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
    await fc.assert(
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

describe("the API", () => {
  const record = (n: number) => ({ timestamp: "2024-01-02T03:04:05Z", level: "info", event: `line ${n}` });
  const records = (from: number, to: number) => Array.from({ length: to - from }, (_, n) => record(from + n));

  async function messagesFrom(
    version: string,
    state: string,
    answer: (isJson: boolean, token: number) => unknown,
  ) {
    const mock = await mockAirflow(version);
    onTestFinished(mock.stop);
    mock.intercept = ({ url = "", headers }, response) => {
      if (!url.includes("/logs/")) return false;
      const token = Number(new URL(url, mock.access.url).searchParams.get("token"));
      const body = answer(headers.accept === "application/json", token);
      response.writeHead(body ? 200 : 406, { "content-type": headers.accept });
      return Boolean(response.end(typeof body === "string" ? body : JSON.stringify(body ?? {})));
    };
    const task = facts("remote", { state, tries: [{ number: 1, state, attemptId: null }] });
    return (await read(task, { airflow: restControl(new AirflowClient(mock.access)) })).messages;
  }

  it("is asked for JSON where it has no NDJSON, as in 3.0.0", async () => {
    const answer = (isJson: boolean) =>
      isJson ? { content: records(0, 2), continuation_token: null } : undefined;
    expect(await messagesFrom("3.0.0", "success", answer)).toEqual(["line 0", "line 1"]);
  });

  it("is asked on where Elasticsearch gives a running task's log in pages", async () => {
    const messages = await messagesFrom("3.1.8", "running", (isJson, from) => {
      const page = records(from, Math.min(from + 1000, 2500));
      const next = String(from + page.length);
      return isJson
        ? { content: page, continuation_token: next }
        : page.map((one) => JSON.stringify(one)).join("\n");
    });
    expect(messages).toEqual(records(0, 2500).map(({ event }) => event));
  });

  it("repeats no line where a token gets the whole log again", async () => {
    const page = records(0, 1000);
    const messages = await messagesFrom("3.1.8", "running", (isJson) =>
      isJson ? { content: page, continuation_token: "1" } : page.map((one) => JSON.stringify(one)).join("\n"),
    );
    expect(messages).toHaveLength(1000);
  });
});

it("tells a log that grew from one that was replaced, and fails a download that is cut", async () => {
  const path = join(logsDir, "changing.log");
  await put("changing.log", "first\n".repeat(500_000));
  const log = await fileBytes(path);
  const mark = await markOf(log);
  const holdsIt = async () => {
    const now = await fileBytes(path);
    return stillHolds(now, mark).finally(now.close);
  };
  await appendFile(path, "more\n");
  expect(await holdsIt()).toBe(true);

  const download = downloadLog(log, { format: "file" }).getReader();
  await download.read();
  await writeFile(path, "cut\n");
  const rest = async () => {
    while (!(await download.read()).done);
  };
  await expect(rest()).rejects.toMatchObject({ code: "log_changed" });

  await writeFile(path, "other\n".repeat(600_000));
  expect(await holdsIt()).toBe(false);
});

it("says why the API gave no log", async () => {
  const mock = await mockAirflow("3.1.8");
  await mock.stop();
  const { missing } = await read(facts("gone"), {
    logsDir,
    airflow: restControl(new AirflowClient(mock.access)),
  });
  expect(missing?.message).toMatch(/There is no file[\s\S]*nothing is listening/);
});
