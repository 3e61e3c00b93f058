import { expect, test } from "vitest";
import { runFailure, taskInputs } from "@/features/failure/operations";
import { xcomReaders } from "@/features/run/operations";
import { call, downloaded } from "../support/context";

export function codeContract(): void {
  test("a failed run gives its exception and line, the empty input, and that input as Python", async () => {
    const run = { dag: "dag_xcom", run: "empty_list" };
    expect((await call(runFailure, run)).tasks).toMatchObject([
      {
        exception: { type: "ZeroDivisionError", message: "division by zero" },
        frame: { function: "ringkas", text: '"rata_rata": sum(data) / len(data),' },
        suspects: [{ kind: "empty", taskId: "baca_sensor", named: true }, { kind: "conf" }],
      },
    ]);
    expect(await downloaded(taskInputs, { ...run, task: "ringkas" })).toContain(
      'kwargs = {\n    "data": [],\n}',
    );
  });

  test("an XCom's readers are found in the code of its own DAG and of others", async () => {
    const { readers } = await call(xcomReaders, {
      dag: "01_xcoms",
      task: "push_value_to_xcom",
      key: "hello",
    });
    expect(readers.map(({ taskId, certainty }) => [taskId, certainty])).toEqual([
      ["pull_from_another_dag", "certain"],
      ["pull_value_from_xcom", "possible"],
    ]);
  });
}
