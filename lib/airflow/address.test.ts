import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readAirflowAddress } from "./address";
import { taskLink } from "./links";

const RUN = "manual__2026-11-01T00:00:00+00:00";
const task = { dagId: "d", runId: RUN, taskId: "g.t" };

test.each<[string, object]>([
  ["https://a.example/team/dags/d", { dagId: "d" }],
  [
    `localhost:8080/dags/d/runs/${RUN}/tasks/g.t/mapped/3?try_number=2`,
    { ...task, mapIndex: 3, tryNumber: 2, isLog: true },
  ],
  [
    `Task failed: <https://a.example/dags/d/runs/${encodeURIComponent(RUN)}/tasks/g.t/xcom|log>.`,
    { ...task, isLog: false },
  ],
  [`https://a.example/dags/d/runs/${RUN}/tasks/g.t?region_id=0a&region_index=4`, { ...task, iteration: 4 }],
  [`https://a.example/dags/d/runs/${RUN}/tasks/group/g`, { runId: RUN, taskId: undefined }],
  [
    ` https://a.example/dags/d/grid?dag_run_id=${RUN}&amp;task_id=g.t&map_index=-1&tab=logs\r\n`,
    { ...task, mapIndex: undefined, isLog: true },
  ],
  [`https://a.example/dags/d/grid?dag_run_id=${RUN.replace("+", " ")}&task_id=g.t`, task],
  [
    "https://a.example/log?execution_date=2026-11-01T00%3A00%3A00%2B00%3A00&task_id=t&dag_id=d",
    { logicalDate: "2026-11-01T00:00:00+00:00", isLog: true },
  ],
  [`https://a.example/api/v2/dags/d/dagRuns/${RUN}/taskInstances/g.t/logs/2`, { ...task, tryNumber: 2 }],
  [
    `https://a.example/login/?next=${encodeURIComponent("https://a.example/dags/runs/runs/tasks")}`,
    { dagId: "runs", runId: "tasks" },
  ],
])("reads %s", (text, place) => expect(readAirflowAddress(text)).toMatchObject(place));

test.each([
  "",
  "hello",
  "https://a.example/dags",
  "https://a.example/connections",
  "http://[",
  "https://a.example/dags/%00",
])("does not understand %j", (text) => expect(readAirflowAddress(text)).toBeUndefined());

test("reads back each link that it makes to Airflow", async () => {
  const id = fc.stringMatching(/^[a-z][\w.-]{0,10}\w$/);
  const tasks = fc.record({
    dagId: id,
    runId: fc.stringMatching(/^\w[\w.:+~-]{0,20}\w$/),
    taskId: id,
    mapIndex: fc.integer({ min: -1, max: 9999 }),
  });
  await fc.assert(
    fc.property(tasks, fc.constantFrom(2 as const, 3 as const), (one, major) => {
      const {
        dagId,
        runId,
        taskId,
        mapIndex = -1,
      } = readAirflowAddress(taskLink({ url: "https://a.example/prefix", major }, one)) ?? {};
      expect({ dagId, runId, taskId, mapIndex }).toEqual(one);
    }),
    { seed: 16, numRuns: 300 },
  );
});
