import type { RunRef } from "@/lib/airflow/xcom";
import type { Slip } from "@/lib/conditions/slips";
import { slipIn } from "@/lib/conditions/slips";
import { shownValue } from "@/lib/decoding/summary";
import type { Context } from "@/lib/operations/operation";
import { Masker } from "@/lib/secrets/masker";
import type { Found, Source } from "@/lib/source";
import { badCursor } from "@/lib/source";
import { testsValues } from "./address";
import type { Cursor } from "./cursor";
import { encodeCursor } from "./cursor";
import { matchingRows } from "./matching";
import type { XcomPage } from "./models";
import type { GridRequest } from "./request";
import { sortedXcoms } from "./sorted";

/** How long one answer may look for rows before it hands back a cursor. */
const FILTER_BUDGET_MS = 2000;
const SEARCH_BUDGET_MS = 700;
const SEARCH_BUDGET_WITH_HITS_MS = 100;

const SLIP_SAMPLE = { rows: 500, ms: 300 };

type Listed = Found & { sortValue?: string };

interface FoundPage {
  /** In the order of travel, which is reversed when going back. */
  found: Listed[];
  unsearched: NonNullable<XcomPage["unsearched"]>;
  unlisted: RunRef[];
  /** Where to go on from; absent at the end. */
  onward?: Cursor;
}

function cursorAt({ place, sortValue = "" }: Listed, backward: boolean, { sort }: GridRequest): Cursor {
  return { place, backward, sorted: sort && { order: orderName(sort), value: sortValue } };
}

const orderName = (sort: GridRequest["sort"]) => (sort ? `${sort.descending ? "-" : "+"}${sort.column}` : "");

export async function findPage(context: Context, request: GridRequest): Promise<FoundPage> {
  const { filter, search, secret, where, sort, cursor, limit, lazily } = request;
  if (cursor && (cursor.sorted?.order ?? "") !== orderName(sort)) throw badCursor();
  const now = performance.now();
  const budget = !testsValues(request)
    ? { deadline: now + FILTER_BUDGET_MS, promptly: !cursor }
    : { deadline: now + SEARCH_BUDGET_MS, deadlineWithRows: now + SEARCH_BUDGET_WITH_HITS_MS };
  // One row more than asked for tells whether another page exists.
  const {
    found,
    unsearched,
    unlisted = [],
    resume,
  } = sort
    ? { resume: undefined, ...(await sortedXcoms(context, { ...request, limit: limit + 1 }, sort)) }
    : await matchingRows(context, {
        filter,
        search,
        secret,
        where,
        from: cursor,
        limit: limit + 1,
        lazily,
        ...budget,
      });
  const backward = cursor?.backward ?? false;
  const last = found.length > limit ? found[limit - 1] : undefined;
  return {
    found: found.slice(0, limit),
    unsearched,
    unlisted,
    onward: last ? cursorAt(last, backward, request) : resume && { place: resume, backward },
  };
}

async function progressAt(source: Source, cursor: Cursor): Promise<XcomPage["unfinished"]> {
  const { share, runAfter = null } = await source.reached(cursor.place);
  const { backward } = cursor;
  return {
    cursor: encodeCursor(cursor),
    backward,
    progress: backward ? 1 - share : share,
    reached: runAfter,
  };
}

/** Goes by the newest values that the other filters leave. */
async function slipOf(
  { source, settings }: Context,
  { filter, where = [] }: GridRequest,
): Promise<Slip | undefined> {
  const { found } = await source.scan({
    filter,
    limit: SLIP_SAMPLE.rows,
    deadline: performance.now() + SLIP_SAMPLE.ms,
  });
  const masker = new Masker(settings.sensitiveNames);
  return slipIn(
    where,
    found.map(({ row: { key }, whole }) => ({
      key,
      value: (whole && shownValue(whole, key, masker)) ?? null,
    })),
  );
}

export async function gridPage(context: Context, request: GridRequest): Promise<XcomPage> {
  const { found, unsearched, unlisted, onward } = await findPage(context, request);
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
    ...(onward && rows.length < request.limit && { unfinished: await progressAt(context.source, onward) }),
    ...(rows.length === 0 &&
      !request.cursor &&
      !!request.where?.length && { slip: await slipOf(context, request) }),
    ...(unsearched.length > 0 && { unsearched }),
    ...(unlisted.length > 0 && { unlisted }),
  };
}
