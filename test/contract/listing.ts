import { expect, test } from "vitest";
import { countXcoms, suggest } from "@/features/grid/operations";
import { xcomRow } from "@/features/value/operations";
import { type NameField, SORT_COLUMNS } from "@/lib/airflow/filter";
import type { XcomRow } from "@/lib/airflow/models";
import type { ParamChanges } from "@/lib/url";
import { type ExpectedXcom, type FixtureName, readExpected } from "../airflow/record/fixtures";
import { call } from "../support/context";
import { idsOf, pageOf, pagesOf, rowsOf } from "../support/listing";
import type { Via } from "./via";
import { givenBy } from "./via";

const identity = (row: XcomRow | ExpectedXcom) =>
  JSON.stringify([
    row.dagId,
    row.runId,
    row.taskId,
    row.mapIndex,
    row.key,
    row.timestamp,
    row.iteration ?? null,
  ]);
const identities = (rows: (XcomRow | ExpectedXcom)[]) => rows.map(identity).sort();

const FILTERS: [ParamChanges, (row: XcomRow) => boolean][] = [
  [{ dag: ["dag_xcom", " 02_xcom "] }, (row) => row.dagId === "dag_xcom" || row.dagId === "02_xcom"],
  [{ dag_has: "XCOM" }, (row) => row.dagId.includes("xcom")],
  [{ dag: "fan_out", dag_has: "price" }, (row) => ["fan_out", "price_tracking"].includes(row.dagId)],
  [{ run: "manual__2026-11-02T00:10:00 00:00" }, (row) => row.runId === "manual__2026-11-02T00:10:00+00:00"],
  [{ run_has: "11-02t" }, (row) => row.runId.includes("11-02T")],
  [{ task: "ringkas", key: "return_value" }, (row) => row.taskId === "ringkas"],
  [{ task_has: "SEND", dag_has: "pull" }, (row) => row.taskId.includes("send") && row.dagId.includes("pull")],
  [
    { key: ["a/b", "with space", "what?", "hash#tag", "한글", "it's"] },
    (row) => row.taskId === "odd_keys" && row.key !== "50%_off",
  ],
  [{ key_has: "%_" }, (row) => row.key === "50%_off"],
  [{ key_has: ["?", "글"] }, (row) => row.key === "what?" || row.key === "한글"],
  [{ map: "0, 2-3" }, (row) => [0, 2, 3].includes(row.mapIndex)],
  [{ map: "-1", internal: "hide" }, (row) => row.mapIndex === -1 && !row.internal],
  [
    { logical_from: "2 Nov 2026", logical_to: "2026-11-02T09:10+09:00" },
    (row) => /^2026-11-02T00:[01]0/.test(row.logicalDate ?? ""),
  ],
];

export function listingContract(name: FixtureName, via: Via = "database"): void {
  const xcoms = readExpected(name).xcoms.filter(
    (xcom) => givenBy(via)(xcom) && (via === "database" || xcom.current !== false),
  );
  const tries = via === "database" ? "all" : null;
  const current = xcoms.filter((xcom) => xcom.current !== false);

  test("lists what Airflow reads, to the microsecond, with earlier tries on request", async () => {
    expect(identities(await rowsOf())).toEqual(identities(current));
    const all = await rowsOf({ tries });
    expect(identities(all)).toEqual(identities(xcoms));
    expect(all.flatMap((row) => row.earlierTry ?? []).sort()).toEqual(
      xcoms.flatMap((xcom) => (xcom.current === false ? [xcom.tryNumber] : [])).sort(),
    );
  });

  test("names each value's type as Python does", async () => {
    const types = new Map(
      (await rowsOf()).filter((row) => !row.asText).map((row) => [identity(row), row.type.toLowerCase()]),
    );
    // Airflow cannot load every pickle; pendulum's DateTime is a datetime.
    const readable = current.filter((xcom) => xcom.type && !xcom.offloaded && types.has(identity(xcom)));
    expect(readable.length).toBeGreaterThan(70);
    expect(readable.map((xcom) => [xcom.key, types.get(identity(xcom))])).toEqual(
      readable.map((xcom) => [xcom.key, xcom.type?.toLowerCase()]),
    );
  });

  test("previews exact values and sizes", async () => {
    const previews = Object.fromEntries(
      (await rowsOf({ dag: "awkward_values" })).map((row) => [row.key, row.preview]),
    );
    expect(previews).toMatchObject({
      big_int: "9007199254740993",
      string_number: '"123"',
      zero: "0",
      false: "false",
      empty_string: '""',
      none: "null",
      korean: '"안녕하세요 세계"',
      emoji: '"rocket 🚀"',
      password: '"***"',
      both_tries: '"try 2"',
    });
    const sizes = (await rowsOf({ dag: "payload_sizes" })).map((row) => row.bytes);
    expect(sizes).toEqual(
      expect.arrayContaining([42, via === "api" ? expect.closeTo(298_890, -4.5) : 298_890]),
    );
  });

  test("finds every row by its id", async () => {
    for (const row of await rowsOf({ tries, dag: ["awkward_values", "looping", "fan_out"] }))
      expect(await call(xcomRow, { id: row.id })).toEqual(row);
  });

  test.each(FILTERS)("filters and counts by %j", async (params, wanted) => {
    const expected = (await rowsOf()).filter(wanted);
    expect(expected.length).toBeGreaterThan(0);
    expect(idsOf(await rowsOf({ ...params, limit: 9 }))).toEqual(idsOf(expected));
    const accuracy = (await pageOf({ ...params, limit: 1000 })).unlisted ? "at_least" : "exact";
    expect(await call(countXcoms, params)).toEqual({ count: expected.length, accuracy });
  });

  test("filters by the time pushed, and by names that match nothing", async () => {
    const [row] = await rowsOf({ task: "ringkas" });
    expect(await rowsOf({ pushed_from: row?.timestamp, pushed_to: row?.timestamp })).toEqual([row]);
    for (const field of ["dag", "run", "task", "key", "dag_has", "task_has", "key_has"]) {
      expect(await rowsOf({ [field]: ["'; drop table xcom; --\\", "없음"], limit: 1 })).toEqual([]);
    }
    expect(await rowsOf({ dag: "DAG_XCOM" })).toEqual([]);
  });

  // Through the API all sorts but that by value take one path, and each page of one walks every run.
  test.each([undefined, ...SORT_COLUMNS.filter((sort) => via === "database" || sort === "key")])(
    "pages both ways through the order %s",
    async (sort) => {
      const params = { sort, order: sort === "size" || sort === "logical" ? "desc" : "asc", tries };
      const all = await rowsOf(params);
      expect(identities(all)).toEqual(identities(xcoms));
      const forward = await pagesOf({ ...params, limit: 23 });
      expect(idsOf(forward.flatMap((page) => page.rows))).toEqual(idsOf(all));
      const back = await pagesOf({ ...params, limit: 23, cursor: forward.at(-1)?.previous }, "previous");
      expect(back.map((page) => idsOf(page.rows))).toEqual(
        forward.slice(0, -1).map((page) => idsOf(page.rows)),
      );
    },
  );

  test("sorts by what the grid shows", async () => {
    const sizes = (await rowsOf({ sort: "size", order: "desc" })).map((row) => row.bytes);
    expect(sizes).toEqual(sizes.toSorted((a, b) => b - a));
    const times = (await rowsOf({ sort: "pushed" })).map((row) => row.timestamp);
    expect(times).toEqual(times.toSorted());
    const values = await rowsOf({
      sort: "value",
      dag: "awkward_values",
      key: ["big_int", "zero", "string_number"],
    });
    expect(values.map((row) => row.preview)).toEqual(["0", "9007199254740993", '"123"']);
  });

  test("suggests names that the other filters leave", async () => {
    const suggested = (field: NameField, typed: string, params: ParamChanges = {}) =>
      call(suggest, { ...params, field, text: typed });
    expect(await suggested("dag", "XCOM")).toEqual({
      names: ["01_xcoms", "02_xcom", "dag_xcom"],
      complete: true,
    });
    expect((await suggested("task", "", { dag: "dag_xcom" })).names).toEqual(["baca_sensor", "ringkas"]);
    expect((await suggested("dag", "", { key: "hello" })).names).toEqual(["01_xcoms"]);
    expect((await suggested("run", "mpty", { task: "baca_sensor" })).names).toEqual(["empty_list"]);
    expect((await suggested("key", "big_int", { dag: "awkward_values" })).names).toEqual([
      "big_int",
      "big_int_nested",
    ]);
    expect(await suggested("key", "")).toMatchObject({ names: { length: 20 }, complete: false });
  });
}
