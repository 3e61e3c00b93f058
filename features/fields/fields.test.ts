import { beforeAll, describe, expect, test } from "vitest";
import type { ParamChanges } from "@/lib/url";
import { call, downloaded } from "@/test/support/context";
import type { Pushes } from "@/test/support/daily-runs";
import { addDailyRuns, daysUpTo, FAILED, mapped } from "@/test/support/daily-runs";
import { withFixture } from "@/test/support/in-process";
import { pageOf, rowsOf } from "@/test/support/listing";
import { diffXcoms } from "../history/operations";
import { dagDrift, dagFields, dagTable, exportTable, usualDifferences } from "./operations";

const noise = (day: number) => ((day * day * 7919) % 1009) - 500;
const rowsOn = (day: number) => (day === 29 ? 12 : day === 33 ? 400_000 : 50_000 + 5 * noise(day));

function eventful(day: number): Pushes {
  const rows = rowsOn(day);
  return {
    extract: {
      rows,
      until: `2026-01-01T00:${String(day >= 40 && day < 45 ? 39 : day).padStart(2, "0")}:00+00:00`,
      status: day === 50 ? "partial" : "ok",
      limit: day === 20 ? "500" : 500,
      password: `made-up-${day > 30}`,
      records: [{ [day < 55 ? "region" : "region_id"]: "eu" }],
      ...(day >= 25 && { note: "new" }),
      ...(day < 47 && { legacy: 1 }),
    },
    "extract rows": rows,
    score: day === 15 ? FAILED : day === 36 ? undefined : (day < 42 ? 0.91 : 0.62) + noise(day) / 1e5,
    each: mapped(day, day + 10, 7),
    dump: "x".repeat(day === 59 ? 70_000 : 5000),
  };
}

function quiet(day: number): Pushes {
  const isWeekend = day % 7 >= 5;
  return {
    extract: {
      rows: isWeekend ? 0 : 9000 + noise(day),
      batch_id: Math.abs(noise(day)) ** 3,
      date: 20260201 + day + (day > 27 ? 72 : 0),
      files: day < 30 ? 2 : 3,
      amount: day % 3 ? 10 : 10.5,
      error: day % 9 === 4 ? "late" : null,
      folder: `s3://lake/2026/0${2 + Math.floor(day / 28)}/`,
      weekday: "Mon Tue Wed Thu Fri Sat Sun".split(" ")[day % 7],
      by_day: { [`day ${day}`]: 1 },
      ...(day % 7 === 0 && { weekly: true }),
    },
    report: day % 7 === 6 ? undefined : "sent",
  };
}

describe.each([{}, { withoutFastPaths: true }])("across runs, with %j", (config) => {
  const fixture = withFixture("2.11-sqlite", undefined, config);
  beforeAll(async () => {
    const { databaseUrl } = fixture();
    // The first ten days are backfilled last.
    await addDailyRuns(databaseUrl, "daily", [...daysUpTo(60).slice(10), ...daysUpTo(10)], eventful);
    await addDailyRuns(databaseUrl, "quiet", daysUpTo(60), quiet);
    await addDailyRuns(databaseUrl, "wide", daysUpTo(2), () => ({
      each: mapped(...daysUpTo(2500)),
      total: 5,
    }));
  });
  const table = (params: ParamChanges) => call(dagTable, { dag: "daily", ...params });
  const runIds = async (params: ParamChanges) => (await table(params)).rows.map(({ runId }) => runId);

  test("tells each incident once, where it began", async () => {
    const { findings, summary, leftOut } = await call(dagDrift, { dag: "daily" });
    expect(findings.map(({ kind, runId, message }) => `${runId} ${kind}: ${message}`)).toEqual([
      "day_55 field_removed: `extract` · `records[0].region` was renamed to `region_id` on 29 Mar.",
      'day_50 new_value: `extract` · `status` was "partial" for the first time on 24 Mar; in the 50 runs before it was "ok".',
      "day_47 field_removed: `extract` · `legacy` was gone on 21 Mar for 13 runs; the runs before had it.",
      "day_42 shift: `score` · `return_value` fell on 16 Mar and has stayed at 0.616 to 0.624; it was 0.906 to 0.913.",
      "day_40 stalled: `extract` · `until` stopped moving on 14 Mar: it stayed at 2026-01-01T00:39:00+00:00 for 6 runs.",
      "day_36 missing: `score` · `return_value` was not there on 10 Mar, although the task succeeded; the runs before had it.",
      "day_33 spike: `extract` · `rows` rose to 400,000 on 7 Mar; it is usually 48,400 to 51,500.",
      "day_29 spike: `extract` · `rows` fell to 12 on 3 Mar; it is usually 48,400 to 51,700.",
      "day_25 field_added: `extract` · `note` appeared on 27 Feb; the runs before did not have it.",
      'day_20 type: `extract` · `limit` became text ("500") on 22 Feb; it was a number (500).',
    ]);
    expect(findings[0]).toMatchObject({
      taskId: "extract",
      key: "return_value",
      path: "/records/0/region",
      renamedTo: "/records/0/region_id",
    });
    expect([summary, leftOut]).toEqual([
      "10 changes in 60 runs.",
      [expect.stringMatching(/over 64 KB.*: dump\.$/)],
    ]);
    const { changes } = await call(diffXcoms, { before: findings[0]?.before, after: findings[0]?.after });
    expect(changes.map(({ path }) => path)).toContain('["records"][0]["region_id"]');
  });

  test("is silent about habits, and says when there are too few runs", async () => {
    expect(await call(dagDrift, { dag: "quiet" })).toMatchObject({
      findings: [],
      summary: "Nothing unusual in 60 runs.",
    });
    expect(await call(dagDrift, { dag: "daily", runs: 9 })).toMatchObject({ findings: [], tooFewRuns: true });
    await expect(call(dagDrift, { dag: "absent" })).rejects.toMatchObject({ status: 404 });
  });

  test("lists fields, each of which is a column", async () => {
    const { fields } = await call(dagFields, { dag: "daily" });
    const column = fields.map((field) => field.column);
    const [newest] = (await table({ column, limit: 1 })).rows;
    expect(Object.fromEntries(column.map((name, at) => [name, newest?.cells[at]?.text]))).toEqual({
      dump: "not read",
      each: "3 × 7 to 69",
      "len(each)": "3",
      "extract/legacy": undefined,
      "extract/limit": "500",
      "extract/note": "new",
      "extract/password": "***",
      "extract/rows": "48295",
      "extract/status": "ok",
      "extract/until": "2026-01-01T00:59:00+00:00",
      "extract:rows": "48295",
      "len(extract/records)": "1",
      score: "0.61659",
    });
  });

  test("keeps the runs in which some XCom meets each condition, page by page", async () => {
    expect(await runIds({ where: "rows < 100" })).toEqual(["day_29"]);
    expect(await runIds({ where: ["rows > 100000", "value == 43"] })).toEqual(["day_33"]);
    expect(await runIds({ where: "password != 'x'" })).toEqual([]);
    expect((await table({ where: "rwos < 100" })).slip).toEqual({ typed: "rwos", meant: "rows" });
    const seen: string[] = [];
    for (let cursor: string | null | undefined; cursor !== null;) {
      const { rows, next } = await table({ column: "score", limit: 25, cursor });
      seen.push(...rows.map(({ runId }) => runId));
      cursor = next;
    }
    expect(seen).toEqual(
      daysUpTo(60)
        .reverse()
        .map((day) => `day_${day}`),
    );
  });

  test("sorts every run, exports, and names a slip in a column", async () => {
    const sorted = { column: "extract/rows", sort: "extract/rows" };
    expect([
      await runIds({ ...sorted, limit: 1 }),
      await runIds({ ...sorted, order: "desc", limit: 1 }),
    ]).toEqual([["day_29"], ["day_33"]]);
    const lines = (
      await downloaded(exportTable, {
        dag: "daily",
        column: ["extract/rows", "extract/password"],
        format: "csv",
      })
    ).split("\r\n");
    expect([lines.length, lines[0], lines[31]]).toEqual([
      62,
      "runId,state,runAfter,extract/rows,extract/password",
      "day_29,success,2026-03-03T00:00:00.000000Z,12,***",
    ]);
    await expect(table({ column: "extract/rwos" })).rejects.toThrow("Did you mean extract/rows?");
  });

  test("says that a run with thousands of mapped values is cut, and keeps its other XComs", async () => {
    const { rows, leftOut } = await table({ dag: "wide", column: ["total", "len(each)"] });
    expect(rows[0]?.cells.map((cell) => cell?.text)).toEqual(["5", expect.stringMatching(/^1,00\d\+$/)]);
    expect(leftOut).toContain("In 2 runs, only 1,000 XComs of mapped tasks were read.");
  });

  test("a table reads only the tasks of its columns, unless it has a condition", async () => {
    const request = { dag: "wide", column: "total" };
    expect((await table(request)).leftOut).toEqual([]);
    expect((await table({ ...request, where: "value > 0" })).leftOut).not.toEqual([]);
  });

  test("tells a comparison what is unusual, and what differs in every run", async () => {
    const { unusual, routine } = await call(usualDifferences, {
      dag: "daily",
      run: "day_50",
      base: "day_49",
    });
    expect(unusual.map(({ kind }) => kind)).toEqual(["new_value"]);
    expect(routine).toContainEqual({
      taskId: "extract",
      key: "return_value",
      paths: ["/rows", "/until"],
      isAll: false,
    });
    expect(routine).toContainEqual({ taskId: "score", key: "return_value", paths: [""], isAll: true });
  });

  test("the grid takes the same conditions", async () => {
    expect(
      (await rowsOf({ where: "rows < 100", dag: "daily" })).map(({ runId, key }) => `${runId} ${key}`),
    ).toEqual(["day_29 return_value", "day_29 rows"]);
    expect((await pageOf({ where: "staus == 'ok'", dag: "daily" })).slip?.meant).toBe("status");
    await expect(pageOf({ where: "rows" })).rejects.toMatchObject({
      code: "bad_parameter",
      parameter: "where",
    });
  });
});
