import { sql } from "drizzle-orm";
import { integer, nullable, num, time } from "@/db/fields";
import { read } from "@/db/read";
import { dagRun } from "@/db/schema/airflow";
import { badCursor, type Cursor, encodeCursor } from "@/db/xcoms/position";
import type { FoundRow } from "@/db/xcoms/rows";
import { cursorAfter } from "@/db/xcoms/scan";
import { testsValues } from "@/lib/airflow/filter";
import { matchingRows } from "./matching";
import type { XcomPage } from "./page";
import type { GridRequest } from "./request";
import { sortedXcoms } from "./sorted";

/** How long one answer may look for rows before it hands back a cursor. */
const FILTER_BUDGET_MS = 2000;
const SEARCH_BUDGET_MS = 700;
const SEARCH_BUDGET_WITH_HITS_MS = 100;

export interface FoundPage {
  /** In the order of travel, which is reversed when going back. */
  found: FoundRow[];
  unsearched: NonNullable<XcomPage["unsearched"]>;
  /** Where to go on from; absent at the end. */
  onward?: Cursor;
}

function cursorAt(row: FoundRow, backward: boolean, { sort }: GridRequest): Cursor {
  return { ...cursorAfter(row, backward), sorted: sort && { order: orderName(sort), value: row.sortValue } };
}

const orderName = (sort: GridRequest["sort"]) => (sort ? `${sort.descending ? "-" : "+"}${sort.column}` : "");

export async function findPage(request: GridRequest, signal?: AbortSignal): Promise<FoundPage> {
  const { filter, search, secret, sort, cursor, limit } = request;
  if (cursor && (cursor.sorted?.order ?? "") !== orderName(sort)) throw badCursor();
  const now = performance.now();
  const budget = !testsValues(request)
    ? { deadline: now + FILTER_BUDGET_MS }
    : { deadline: now + SEARCH_BUDGET_MS, deadlineWithRows: now + SEARCH_BUDGET_WITH_HITS_MS };
  // One row more than asked for tells whether another page exists.
  const { found, unsearched, resume } = sort
    ? { resume: undefined, ...(await sortedXcoms({ ...request, limit: limit + 1 }, sort, signal)) }
    : await matchingRows({ filter, search, secret, from: cursor, limit: limit + 1, ...budget }, signal);
  const last = found.length > limit ? found[limit - 1] : undefined;
  return {
    found: found.slice(0, limit),
    unsearched,
    onward: last ? cursorAt(last, cursor?.backward ?? false, request) : resume,
  };
}

async function progressAt(cursor: Cursor, signal?: AbortSignal): Promise<XcomPage["unfinished"]> {
  const { runPk, backward } = cursor;
  const [runs] = await read(
    (db) =>
      db.select(
        {
          oldest: num(sql`(select min(id) from ${dagRun})`),
          newest: num(sql`(select max(id) from ${dagRun})`),
          reached: nullable(
            time(sql`(select ${db.layout.run.runAfter} from ${dagRun} where id = ${integer(runPk)})`),
          ),
        },
        sql``,
      ),
    { signal, about: [] },
  );
  const { oldest = 0, newest = 0, reached = null } = runs ?? {};
  const progress = (backward ? runPk - oldest : newest - runPk) / Math.max(newest - oldest, 1);
  return { cursor: encodeCursor(cursor), backward, progress, reached };
}

/** One page of the grid, for the page and the API alike. */
export async function listXcoms(request: GridRequest, signal?: AbortSignal): Promise<XcomPage> {
  const { found, unsearched, onward } = await findPage(request, signal);
  const backward = request.cursor?.backward ?? false;
  const behind = request.cursor && found[0] && cursorAt(found[0], !backward, request);
  const [next, previous] = (backward ? [behind, onward] : [onward, behind]).map(
    (cursor) => cursor && encodeCursor(cursor),
  );
  const rows = found.map(({ row }) => row);
  return {
    rows: backward ? rows.reverse() : rows,
    next: next ?? null,
    previous: previous ?? null,
    ...(onward && rows.length < request.limit && { unfinished: await progressAt(onward, signal) }),
    ...(unsearched.length > 0 && { unsearched }),
  };
}
