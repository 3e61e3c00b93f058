import { isDeepStrictEqual } from "node:util";
import type { SortColumn } from "@/lib/airflow/filter";
import { narrows, type Sort, type XcomFilter } from "@/lib/airflow/filter";
import type { XcomRow } from "@/lib/airflow/models";
import type { RunRef } from "@/lib/airflow/xcom";
import { AppError, isAppError } from "@/lib/errors";
import type { Context } from "@/lib/operations/operation";
import type { SortedFound, Start, StoredSort } from "@/lib/source";
import { formatCount } from "@/lib/text/format";
import { testsValues } from "./address";
import { compareValues, sortValueOf } from "./decoded-order";
import { matchingRows } from "./matching";
import { withValues } from "./pending";
import type { GridRequest } from "./request";

const MAX_DECODED_ROWS = 5000;
const DECODED_PER_STEP = 500;
const OF_VALUES: SortColumn[] = ["type", "value", "size"];

export interface SortedRows {
  found: SortedFound[];
  unsearched: XcomRow[];
  unlisted?: RunRef[];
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
  context: Context,
  { filter, search, secret, where, cursor, limit, lazily }: GridRequest,
  sort: Sort,
): Promise<SortedRows> {
  const deadline = performance.now() + context.settings.queryTimeoutMs;
  const all: SortedFound[] = [];
  const unsearched: XcomRow[] = [];
  const unlisted: RunRef[] = [];
  let from: Start | undefined;
  do {
    const step = await matchingRows(context, {
      filter,
      search,
      secret,
      where,
      from,
      limit: DECODED_PER_STEP,
      lazily: !OF_VALUES.includes(sort.column),
      deadline,
    });
    all.push(
      ...step.found.map((found) => ({
        ...found,
        whole: undefined,
        sortValue: sortValueOf(found.row, sort.column),
      })),
    );
    unsearched.push(...step.unsearched);
    unlisted.push(...(step.unlisted ?? []));
    from = step.resume && { place: step.resume, backward: false };
    if (all.length > MAX_DECODED_ROWS || (from && performance.now() > deadline)) {
      throw tooMuchToSort(
        filter,
        `This sort reads every matching row, which is limited to ${formatCount(MAX_DECODED_ROWS)} rows and to the time limit.`,
      );
    }
  } while (from);

  // Ties keep the order of the scan. Should the cursor's own row be gone, its ties are repeated and not skipped.
  const compare = (a: string, b: string) => (sort.descending ? -1 : 1) * compareValues(a, b);
  const direction = cursor?.backward ? -1 : 1;
  const edge = all.findIndex(({ place }) => isDeepStrictEqual(place, cursor?.place));
  const beyond = all.filter(({ sortValue }, at) => {
    if (!cursor?.sorted) return true;
    return direction * (compare(sortValue, cursor.sorted.value) || (edge < 0 ? direction : at - edge)) > 0;
  });
  beyond.sort((a, b) => compare(a.sortValue, b.sortValue));
  const page = (cursor?.backward ? beyond.reverse() : beyond).slice(0, limit);
  return { found: lazily ? page : await withValues(context.source, page), unsearched, unlisted };
}

const isStored = (sort: Sort): sort is StoredSort => sort.column !== "type" && sort.column !== "value";

export async function sortedXcoms(context: Context, request: GridRequest, sort: Sort): Promise<SortedRows> {
  const { filter, cursor, limit } = request;
  const { fast } = context.source;
  if (testsValues(request) || !isStored(sort) || !fast.sort) return sortDecoded(context, request, sort);
  try {
    const from = cursor?.sorted && { ...cursor, sortValue: cursor.sorted.value };
    return { found: await fast.sort(filter, sort, from, limit), unsearched: [] };
  } catch (error) {
    if (!isAppError(error) || error.code !== "query_timeout") throw error;
    const seconds = context.settings.queryTimeoutMs / 1000;
    throw tooMuchToSort(filter, `Airflow has no index for this order, and sorting took over ${seconds} s.`);
  }
}
