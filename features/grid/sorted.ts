import { readListing } from "@/db/read";
import { type FoundRow, rowsOf } from "@/db/xcoms/rows";
import { type SqlSort, sortedRows } from "@/db/xcoms/sorted";
import { narrows, type Sort, testsValues, type XcomFilter } from "@/lib/airflow/filter";
import type { XcomRow } from "@/lib/airflow/xcom";
import { AppError, isAppError } from "@/lib/errors";
import { getConfig } from "@/lib/settings";
import { formatCount } from "@/lib/text/format";
import { comparator, sortValueOf } from "./decoded-order";
import { matchingRows } from "./matching";
import type { GridRequest } from "./request";

const MAX_DECODED_ROWS = 5000;
const DECODED_PER_STEP = 500;

export interface SortedRows {
  found: FoundRow[];
  unsearched: XcomRow[];
}

function tooMuchToSort(filter: XcomFilter, cause: string): AppError {
  const narrower = !narrows(filter.dag)
    ? "a DAG or a run"
    : narrows(filter.run)
      ? "a task or a map index"
      : "a run or a range of logical dates";
  return new AppError(
    "sort_too_large",
    `${cause} Filter by ${narrower} to sort these rows, or remove the sort.`,
    422,
  );
}

/** For what only decoding reveals: types, values and which rows a search really matches. */
async function sortDecoded(
  { filter, search, secret, cursor, limit }: GridRequest,
  sort: Sort,
  signal?: AbortSignal,
): Promise<SortedRows> {
  const deadline = performance.now() + getConfig().queryTimeoutMs;
  const all: FoundRow[] = [];
  const unsearched: XcomRow[] = [];
  let from: GridRequest["cursor"];
  do {
    const step = await matchingRows(
      { filter, search, secret, from, limit: DECODED_PER_STEP, deadline },
      signal,
    );
    all.push(
      ...step.found.map((found) => ({
        ...found,
        whole: undefined,
        sortValue: sortValueOf(found.row, sort.column),
      })),
    );
    unsearched.push(...step.unsearched);
    from = step.resume;
    if (all.length > MAX_DECODED_ROWS || (from && performance.now() > deadline)) {
      throw tooMuchToSort(
        filter,
        `This sort decodes each value, which is limited to ${formatCount(MAX_DECODED_ROWS)} rows and to the time limit.`,
      );
    }
  } while (from);

  const direction = cursor?.backward ? -1 : 1;
  const compare = comparator(sort);
  const edge = cursor?.row && cursor.sorted && { position: cursor.row, sortValue: cursor.sorted.value };
  const beyond = all.filter((row) => !edge || direction * compare(row, edge) > 0);
  return { found: beyond.sort((a, b) => direction * compare(a, b)).slice(0, limit), unsearched };
}

const inSql = (sort: Sort): sort is SqlSort => sort.column !== "type" && sort.column !== "value";

export async function sortedXcoms(
  request: GridRequest,
  sort: Sort,
  signal?: AbortSignal,
): Promise<SortedRows> {
  const { filter, cursor, limit } = request;
  if (testsValues(request) || !inSql(sort)) return sortDecoded(request, sort, signal);
  try {
    return {
      found: await readListing((db) => sortedRows(db, filter, sort, cursor, limit), rowsOf, { signal }),
      unsearched: [],
    };
  } catch (error) {
    if (!isAppError(error) || error.code !== "query_timeout") throw error;
    throw tooMuchToSort(
      filter,
      `Airflow has no index for this order, and sorting took over ${getConfig().queryTimeoutMs / 1000} s.`,
    );
  }
}
