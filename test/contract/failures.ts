import { expect, test } from "vitest";
import { failureMarkdown } from "@/features/failure/markdown";
import { runFailure, taskInputs } from "@/features/failure/operations";
import { readLog } from "@/features/logs/operations";
import { openAddress } from "@/features/open/operations";
import { runFlow, xcomReaders } from "@/features/run/operations";
import { addressParams } from "@/lib/links";
import type { ParamChanges } from "@/lib/url";
import { call, downloaded } from "../support/context";
import type { Via } from "./via";

const BAD_RUN = "manual__2026-11-03T00:00:00+00:00";

const failureOf = (name: string) => call(runFailure, { dag: `planted_${name}`, run: BAD_RUN });
export const inputsOfPlanted = (dag: string, task: string, more: ParamChanges = {}) =>
  downloaded(taskInputs, { dag, run: BAD_RUN, task, ...more });

/** Over a recording of the planted failures. */
export function failuresContract(name: string, via: Via = "database"): void {
  const explained = async (dag: string, taskId: string) =>
    (await failureOf(dag)).tasks.find((task) => task.taskId === taskId);

  test.each([
    [
      "data",
      "renamed_field",
      "KeyError",
      /^`extract` · `orders\[0\]\.region` is gone, and `region_id` is there/,
    ],
    ["data", "number_as_text", "TypeError", /`stats\.rows` is text \("1200"\); it was a number \(1202\)/],
    ["data", "empty_list", "ValueError", /`readings` is empty/],
    ["data", "zero_count", "RuntimeError", /`visits\.count` is 0; it was 5,001 to 5,002/],
    ["data", "skipped_branch", "TypeError", /^`enrich` .* is None; .* that task was skipped/],
    ["data", "bad_item", "ValueError", /\[1\]\.price` is text \("n\/a"\)/],
    ["conf", "bad_conf", "ValueError", /`batch_size` is 0; it was 100/],
  ])("the first suspect of %s %s is the cause", async (dag, taskId, type, cause) => {
    const { exception, frame, suspects = [] } = (await explained(dag, taskId)) ?? {};
    expect([exception?.type, frame?.file, !!frame?.text]).toEqual([
      type,
      "/opt/airflow/dags/planted.py",
      true,
    ]);
    expect(suspects.map(({ message }) => message)).toEqual([expect.stringMatching(cause)]);
  });

  test("a change of code is the suspect where Airflow tells of it, and else is said to be unknown", async () => {
    const { exception, suspects, unchecked } = (await explained("code", "code_change")) ?? {};
    expect(exception?.type).toBe("NameError");
    if (via === "database") expect(suspects).toMatchObject([{ kind: "code" }]);
    else expect([suspects, unchecked]).toEqual([[], [expect.stringContaining("needs --database-url")]]);
  });

  test("a network error, an exit code and a kill point away from the data", async () => {
    const [network, bash, killed] = await Promise.all(
      ["network_error", "exit_code", "killed"].map((taskId) => explained("world", taskId)),
    );
    expect(network).toMatchObject({
      exception: { type: "ConnectionRefusedError" },
      frame: { function: "network_error" },
      suspects: [],
    });
    expect(network?.verdict).toMatch(/^Its inputs look normal.*2026-11-02.*points away from the data/);
    expect(bash).toMatchObject({ exitCode: 3, frame: null, output: ["disk is full"], suspects: [] });
    expect(killed).toMatchObject({ exception: null, known: expect.stringContaining("SIGKILL") });
  });

  test("only tasks that failed by themselves are explained, with their causes and items, masked", async () => {
    const failure = await failureOf("data");
    const [chained, mapped] = ["zero_count", "bad_item"].map((taskId) =>
      failure.tasks.find((task) => task.taskId === taskId),
    );
    expect(failure.followers).toEqual([{ taskId: "summarise", state: "failed" }]);
    expect(chained).toMatchObject({
      exception: { message: "No rate for ***" },
      causes: [{ type: "ZeroDivisionError" }],
    });
    expect(mapped?.instances).toMatchObject([{ mapIndex: 1, item: '{"price": "n/a"}' }]);
    expect(failureMarkdown(failure, "")).not.toContain("made-up-secret");
    const { lines } = await call(readLog, {
      dag: "planted_data",
      run: BAD_RUN,
      task: "zero_count",
      ...chained?.log,
    });
    expect(lines.find(({ offset }) => offset === chained?.log?.line)?.message).toContain("RuntimeError");
  });

  test("inputs are named, and masked unless revealed", async () => {
    expect(await inputsOfPlanted("planted_data", "number_as_text")).toMatch(
      /kwargs = \{\n +"stats": \{.*"rows": "1200".*\},\n +"margin": 5,\n\}/,
    );
    expect(await inputsOfPlanted("planted_data", "zero_count")).toContain('"password": "***"');
    expect(await inputsOfPlanted("planted_data", "zero_count", { reveal: 1 })).toContain("made-up-secret-1");
  });

  test("readers are arguments and pulls in code, in other DAGs too, and those pulls are edges", async () => {
    const { readers, complete } = await call(xcomReaders, {
      dag: "planted_data",
      task: "extract",
      key: "stats",
    });
    expect(
      readers.map(({ dagId, taskId, via, certainty }) => [dagId, taskId, via, certainty].join(" ")),
    ).toEqual([
      "planted_data number_as_text argument certain",
      "planted_child read_across code certain",
      "planted_child read_any code possible",
    ]);
    expect(complete).toBe(true);
    const { edges } = await call(runFlow, { dag: "planted_data", run: BAD_RUN });
    expect(
      edges.filter(({ to }) => to === "skipped_branch").map(({ from, labels }) => [from, ...labels]),
    ).toEqual([["enrich", "return_value"], ["other_way"]]);
  });

  test("a run links to what started it, and to what it started", async () => {
    const parent = { dagId: "planted_parent", runId: "manual__2026-11-01T00:00:00+00:00" };
    const { triggered, origins } = await call(runFlow, addressParams(parent));
    expect([origins, triggered.map(({ dagId, byTaskId }) => `${byTaskId} ${dagId}`)]).toEqual([
      [],
      ["start_child planted_child", "publish planted_listener"],
    ]);
    const [child, listener] = await Promise.all(triggered.map((run) => call(runFlow, addressParams(run))));
    expect(child?.origins).toEqual([{ kind: "run", ...parent, taskId: "start_child" }]);
    expect(listener?.origins).toMatchObject([
      { kind: "asset", ...parent, taskId: "publish", uri: "s3://planted/orders" },
    ]);
    expect(listener?.origins[0]?.extra).toMatch(/^(?=.*9007199254740993)(?=.*"api_key": ?"\*\*\*")/);
  });

  if (name.startsWith("2"))
    test("an address that names a run by its date is opened", async () => {
      const url =
        "https://a.example/log?execution_date=2026-11-03T00:00:00+00:00&task_id=killed&dag_id=planted_world";
      expect((await call(openAddress, { url })).runId).toBe(BAD_RUN);
      await expect(call(openAddress, { url: url.replace("11-03", "11-04") })).rejects.toMatchObject({
        code: "no_such_run",
      });
    });
}
