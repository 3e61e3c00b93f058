import * as fc from "fast-check";
import { expect, test } from "vitest";
import { callOf, fieldsOf, pullQuery } from "@/features/pull/request";
import type { PullCall } from "../airflow/pull-call";
import { isAppError } from "../errors";
import { parseQuery } from "../operations/input";
import { nearMisses } from "../text/near-miss";
import { withParams } from "../url";
import { findPullCalls, parsePullCall } from "./call";
import { callText } from "./spell";

const SEEDED = { seed: 5, numRuns: 500 };

test.each<[string, PullCall]>([
  ["ti.xcom_pull()", {}],
  [
    "x = context['ti'].xcom_pull('a', 'other', 'k', True)[0]",
    { taskIds: "a", dagId: "other", key: "k", includePriorDates: true, subscripts: [0], dagIdByPlace: true },
  ],
  [
    "echo {{ ti.xcom_pull(task_ids=['a', 'b'], key=none) | tojson }}",
    { taskIds: ["a", "b"], key: null, tail: "| tojson" },
  ],
  ["{{ ti.xcom_pull('a').rows[-1].0 }}", { taskIds: "a", subscripts: ["rows", -1, 0] }],
  ["ti.xcom_pull('a')['rows'][n].get('x')", { taskIds: "a", subscripts: ["rows"], tail: "[n].get('x')" }],
  ["ti.xcom_pull(task_ids=‘a’, key=“it's”)", { taskIds: "a", key: "it's" }],
  ["ti.xcom_pull(task_ids=’a’)", { taskIds: "a" }],
  [
    'ti.xcom_pull (\r\n  task_ids = "a",  # it\'s (the first\r\n  key="#, )",\r\n)',
    { taskIds: "a", key: "#, )" },
  ],
  ['"{{ ti.xcom_pull(task_ids=\\"a\\", key=\\\'k\\\') }}"', { taskIds: "a", key: "k" }],
  ["xcom_pull(task_ids=('a',), map_indexes=range(1, 3))", { taskIds: ["a"], mapIndexes: [1, 2] }],
  ["xcom_pull(task_ids=('a'), map_indexes=-1)", { taskIds: "a", mapIndexes: -1 }],
  [
    "xcom_pull('a', map_indexes=ti.map_index, run_id=dag_run.run_id, dag_id=dag.dag_id)",
    { taskIds: "a", mapIndexes: 7 },
  ],
  ["self.xcom_pull(context, 'a', default={'n': (1, 2)})", { taskIds: "a", fallback: "{'n': (1, 2)}" }],
])("reads %s", (text, call) => expect(parsePullCall(text, 7)).toEqual(call));

test.each([
  ["ti.xcom_push(key='a')", "no xcom_pull"],
  ["xcom_pull(task_ids='a'", "does not end"],
  ["xcom_pull('a') + xcom_pull('b')", "2 calls"],
  ["xcom_pull(task_id='a')", "no argument task_id. It takes task_ids"],
  ["xcom_pull(task_ids=name)", "task_ids is name"],
  ["xcom_pull(task_ids=f'load_{n}')", "cannot be worked out"],
  ["xcom_pull(task_ids='a' + 'b')", "cannot be worked out"],
  ["xcom_pull('a', task_ids='b')", "given twice"],
  ["xcom_pull(map_indexes='0')", "a whole number"],
  ["xcom_pull(constructor=1)", "no argument constructor"],
  [`xcom_pull(${"[".repeat(9000)}`, "8,000"],
])("refuses bad call %#", (text, cause) => expect(() => parsePullCall(text)).toThrow(cause));

const id = fc.stringMatching(/^[\w.-]{1,12}$/);
const oneOrMany = <T>(item: fc.Arbitrary<T>) =>
  fc.oneof(item, fc.array(item, { maxLength: 4 }), fc.constant(null));
const calls = fc.record(
  {
    taskIds: oneOrMany(id).filter((ids) => ![ids].flat().includes("None")),
    key: fc.option(fc.oneof(fc.string({ unit: "binary" }), fc.string())),
    dagId: fc.option(id),
    runId: fc.option(id),
    mapIndexes: oneOrMany(fc.integer({ min: -1, max: 99_999 })),
    includePriorDates: fc.boolean(),
    fallback: fc.constantFrom("0", "[]", "'a, b'", "dict(a=1)"),
  },
  { requiredKeys: [] },
);

const fromFields = (fields: Record<string, string | string[]>) =>
  callOf(
    parseQuery(pullQuery, new URLSearchParams(withParams("", { dag: "d", run: "r", task: "t", ...fields }))),
    -1,
  );

test("a call survives being written as text, in a template, and as fields", async () => {
  await fc.assert(
    fc.property(calls, (call) => {
      expect(parsePullCall(callText(call))).toEqual(call);
      expect(findPullCalls(`{{ ${callText(call)} }} `.repeat(2)).map((read) => read.call)).toEqual([
        call,
        call,
      ]);
      expect(fromFields(fieldsOf(call))).toEqual(call);
    }),
    SEEDED,
  );
});

test("subscripts survive being written as text", async () => {
  const steps = fc.array(fc.oneof(fc.string(), fc.integer({ min: -99_999, max: 99_999 })), {
    minLength: 1,
    maxLength: 4,
  });
  await fc.assert(
    fc.property(calls, steps, (call, subscripts) => {
      expect(parsePullCall(callText({ ...call, subscripts }))).toEqual({ ...call, subscripts });
    }),
    SEEDED,
  );
});

test("any text is a call or a refusal", async () => {
  const piece = fc.constantFrom(
    ..."'\"‘’“”()[]{},=\\#\n -1a",
    "key",
    "task_ids=",
    "None",
    "range(",
    "xcom_pull(",
  );
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
      try {
        const call = parsePullCall(`xcom_pull(${pieces.join("")})`);
        expect(callText(call)).toMatch(/^ti\.xcom_pull\(/);
      } catch (error) {
        expect(isAppError(error) && error.code).toBe("bad_call");
      }
    }),
    SEEDED,
  );
});

test("fields take names as people type them", () => {
  expect(
    fromFields({ task_ids: " a , b", key: " k ", map_indexes: "0,2", include_prior_dates: "true" }),
  ).toEqual({
    taskIds: ["a", "b"],
    key: "k",
    mapIndexes: [0, 2],
    includePriorDates: true,
  });
  expect(fromFields({ task_ids: ["a", "'b'"], key: "None" })).toEqual({ taskIds: ["a", "b"], key: null });
  expect(fromFields({ task_ids: "[a]", include_prior_dates: "0" })).toEqual({
    taskIds: ["a"],
    includePriorDates: false,
  });
});

test("near misses are slips, not other names", () => {
  const names = ["etl.load", "load_users", "row_count", "id"];
  expect(
    ["load", "LoadUsers", "row_cuont", "ip", "extract"].map((typed) => nearMisses(typed, names)),
  ).toEqual([["etl.load"], ["load_users"], ["row_count"], [], []]);
});
