import { z } from "zod";
import {
  NAME_FIELDS,
  type NameField,
  type NameFilter,
  SORT_COLUMNS,
  type Sort,
  type XcomFilter,
} from "@/lib/airflow/filter";
import type { ValueTest } from "@/lib/decoding/value-test";
import { AppError } from "@/lib/errors";
import {
  parsedBy,
  repeated,
  switchParameter,
  whereParameter,
  wholeNumber,
  word,
} from "@/lib/operations/input";
import { parseTypedTime } from "@/lib/time";
import { DEFAULT_PAGE_SIZE } from "./address";
import type { Cursor } from "./cursor";
import { decodeCursor } from "./cursor";
import { parseMapIndexes } from "./map-indexes";

const MAX_PAGE_SIZE = 1000;

export interface GridRequest extends ValueTest {
  filter: XcomFilter;
  /** Absent for newest run first. */
  sort?: Sort;
  limit: number;
  cursor?: Cursor;
  lazily?: boolean;
}

const names = (what: string) => repeated(z.string().max(512)).describe(what);
const time = (what: string) =>
  parsedBy(parseTypedTime).optional().describe(`${what}, inclusive; UTC unless it has an offset`);

export const filterQuery = z.object({
  dag: names("Exact DAG id"),
  run: names("Exact run id"),
  task: names("Exact task id"),
  key: names("Exact key"),
  dag_has: names("Part of a DAG id, in any case"),
  run_has: names("Part of a run id, in any case"),
  task_has: names("Part of a task id, in any case"),
  key_has: names("Part of a key, in any case"),
  map: repeated(z.string().max(200).pipe(parsedBy(parseMapIndexes))).describe(
    "Map indexes, such as 0,2,5-9; -1 is unmapped",
  ),
  pushed_from: time("Earliest time pushed"),
  pushed_to: time("Latest time pushed"),
  logical_from: time("Earliest logical date"),
  logical_to: time("Latest logical date"),
  internal: word(["show", "hide"]).optional().describe("Airflow's bookkeeping keys"),
  tries: word(["current", "all"]).optional().describe("Whether to include earlier tries (Airflow 3.4)"),
});

export const gridQuery = filterQuery.extend({
  q: z.string().trim().max(200).optional().describe("Text to find inside values"),
  where: whereParameter,
  secret: switchParameter.describe("Only XComs in which something is masked"),
  sort: word(SORT_COLUMNS).optional().describe("The column to sort by; newest run first without it"),
  order: word(["asc", "desc"]).optional().describe("Of the sort"),
  limit: wholeNumber(1, MAX_PAGE_SIZE).default(DEFAULT_PAGE_SIZE),
  cursor: parsedBy(decodeCursor).optional().describe("`next` or `previous` of an earlier answer"),
  previews: word(["now", "later"])
    .optional()
    .describe("With `later`, rows whose value would take a call to Airflow come as `pending`"),
});

function nameFilter(query: z.output<typeof filterQuery>, field: NameField): NameFilter {
  // Ids cannot hold spaces, so one inside a run id was the + of its offset. A key may hold them anywhere.
  const clean = (name: string) =>
    field === "run" ? name.trim().replace(/ (?=\d\d:\d\d)/, "+") : name.trim();
  return {
    is: [...new Set(query[field].flatMap((name) => [clean(name), name]))],
    has: query[`${field}_has`].map(clean),
    not: [],
  };
}

function timeRange(query: z.output<typeof filterQuery>, name: "pushed" | "logical") {
  const range = { from: query[`${name}_from`]?.start, to: query[`${name}_to`]?.end };
  if (range.from && range.to && range.from > range.to) {
    throw new AppError(
      "bad_parameter",
      `Parameter "${name}_from" is later than "${name}_to". Swap them.`,
      400,
      `${name}_from`,
    );
  }
  return range;
}

export function filterOf(query: z.output<typeof filterQuery>): XcomFilter {
  const named = Object.fromEntries(NAME_FIELDS.map((field) => [field, nameFilter(query, field)]));
  return {
    ...(named as Record<NameField, NameFilter>),
    map: query.map.flat(),
    pushed: timeRange(query, "pushed"),
    logical: timeRange(query, "logical"),
    hideInternal: query.internal === "hide",
    earlierTries: query.tries === "all",
  };
}

export function gridRequestOf(query: z.output<typeof gridQuery>): GridRequest {
  return {
    filter: filterOf(query),
    search: query.q,
    secret: query.secret,
    where: query.where,
    sort: query.sort && { column: query.sort, descending: query.order === "desc" },
    limit: query.limit,
    cursor: query.cursor,
    lazily: query.previews === "later",
  };
}

export const suggestQuery = filterQuery.extend({
  field: word(NAME_FIELDS),
  text: z.string().trim().max(512).default("").describe("Part of a name, in any case"),
  quick: switchParameter.describe("Only from the newest runs"),
});

export const exportQuery = gridQuery
  .omit({ limit: true, cursor: true, previews: true })
  .extend({ format: word(["csv", "jsonl"]).default("csv") });
