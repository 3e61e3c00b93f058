import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { canonical } from "../diff/canonical";
import { constantOf } from "../python/constants";
import { parseExpression } from "../python/syntax";
import { parseJson } from "../values/json";
import { pythonLiteral } from "../values/python";
import { readDagFile } from "./file";

const SOURCE = `
from helpers import imported, report
SOURCE = "extract"
KEYS = ["a"]
KEYS.append("b")

def fetch(ti):
    # ti.xcom_pull(task_ids="in a comment")
    """ti.xcom_pull(task_ids="in a docstring")"""
    return ti.xcom_pull(SOURCE, key="rows")

def first_load(ti, name, *, flag=False, **context):
    report(context)
    return fetch(ti), ti.xcom_pull(task_ids=f"part_{name}"), ti.xcom_pull(task_ids=KEYS)

@task
def double(n): return 2 * n

with DAG("first") as dag:
    load = PythonOperator(task_id="load", python_callable=first_load, op_kwargs={"name": "x"})
    with TaskGroup("g"):
        twice = double(double(load.output["n"]))
    double.override(task_id="each").expand(n=twice)
    for table in TABLES:
        PythonOperator(task_id=f"copy_{table}", python_callable=fetch)
    BashOperator(task_id="echo", bash_command="echo {{ ti.xcom_pull(task_ids='load') }}")

second = DAG(dag_id="second")
PythonOperator(task_id="load", python_callable=lambda ti: ti.xcom_pull(task_ids="other"), dag=second)
PythonOperator(task_id="away", python_callable=imported, dag=second)
`;

const pullsOf = async (dagId: string, taskId: string) =>
  (await readDagFile(SOURCE))
    .task(dagId, taskId)
    ?.pulls.map(({ call, unread }) => (unread.size > 0 ? "computed" : call.taskIds));

test("a pull belongs to the tasks of its own DAG that reach it", async () => {
  expect(await pullsOf("first", "load")).toEqual(["computed", "computed", "extract"]);
  expect(await pullsOf("second", "load")).toEqual(["other"]);
  expect(await pullsOf("first", "copy_users")).toEqual(["extract"]);
  expect(await pullsOf("first", "echo")).toEqual(["load"]);
  expect(await pullsOf("second", "echo")).toBeUndefined();
});

test("code that is not in the file is named as that", async () => {
  const file = await readDagFile(SOURCE);
  expect(file.task("first", "load")?.leaves).toBe("report");
  expect(file.task("second", "away")?.callable).toBeNull();
});

test("TaskFlow arguments are followed through names, groups and repeated calls", async () => {
  const file = await readDagFile(SOURCE);
  expect(
    ["g.double", "g.double__1", "each"].map((taskId) => file.task("first", taskId)?.xcoms),
  ).toMatchObject([
    [{ taskId: "load", key: "n" }],
    [{ taskId: "g.double", key: "return_value" }],
    [{ taskId: "g.double__1", isExpanded: true }],
  ]);
  expect(file.task("first", "load")?.arguments?.given).toEqual([{ name: "name", value: "x" }]);
});

test("a file with any piece cut out or doubled is read without a fault", async () => {
  const text = readFileSync("test/airflow/dags/planted.py", "utf8") + SOURCE;
  const place = fc.nat(text.length);
  await fc.assert(
    fc.property(place, place, async (from, to) => {
      const file = await readDagFile(text.slice(0, from) + text.slice(to));
      for (const taskId of ["load", "each", "bad_item"])
        expect(file.task("first", taskId)?.pulls ?? []).toBeInstanceOf(Array);
    }),
    { seed: 16, numRuns: 60 },
  );
});

test("a constant is read back from its Python spelling", async () => {
  await fc.assert(
    fc.property(fc.jsonValue(), (given) => {
      const value = parseJson(JSON.stringify(given));
      expect(canonical(constantOf(parseExpression(pythonLiteral(value))))).toBe(canonical(value));
    }),
    { seed: 16, numRuns: 300 },
  );
});
