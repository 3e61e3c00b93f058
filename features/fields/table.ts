import { z } from "zod";
import { placeOfColumn } from "@/lib/columns";
import type { Condition } from "@/lib/conditions/parse";
import { AppError } from "@/lib/errors";
import type { Context } from "@/lib/operations/operation";
import { remembered } from "@/lib/remembered";
import type { Due } from "@/lib/source";
import { badCursor } from "@/lib/source";
import { csvLine } from "@/lib/text/csv";
import { formatCount } from "@/lib/text/format";
import { nearestName } from "@/lib/text/near-miss";
import { fromToken, toToken } from "@/lib/text/token";
import { columnOf, fieldsOf, leftOutOf, usualColumns } from "./fields";
import { MAX_RUNS } from "./limits";
import type { TableColumn, TableRow, tableModel } from "./models";
import type { RunValues } from "./read";
import { readRuns, runsOfDag, ValueReader } from "./read";
import { rowOf, rowsMeeting, slipAmong } from "./rows";
import { sortedRuns } from "./sort";
import type { Tracks } from "./tracks";
import { tracksOf } from "./tracks";

const BUDGET_MS = 2000;
const MAX_SORTED_RUNS = 5000;

export interface TableRequest {
  dag: string;
  column: string[];
  where: Condition[];
  sort?: string;
  order?: "asc" | "desc";
}

const cursorTuple = z.tuple([z.iso.datetime(), z.number()]);
export const cursorAfter = ({ runAfter, runNumber }: Due) => toToken([runAfter, runNumber]);

export function decodeRunCursor(token: string): Due {
  const [runAfter, runNumber] = fromToken(cursorTuple, token) ?? [];
  if (runAfter === undefined || !Number.isSafeInteger(runNumber)) throw badCursor();
  return { runAfter, runNumber: Number(runNumber) };
}

const tasksIn = (columns: TableColumn[]) => [...new Set(columns.flatMap(({ taskId }) => taskId ?? []))];

/** Every run of the DAG from a place on, a few at a time. Only a condition needs more than the columns' tasks. */
async function* everyRun(
  context: Context,
  { dag: dagId, where }: TableRequest,
  columns: TableColumn[],
  from: Due | undefined,
  step: number,
): AsyncGenerator<{ batch: RunValues[]; isLast: boolean }> {
  const reader = new ValueReader(context, where.length > 0 ? [] : tasksIn(columns));
  for (let before = from; ; step = MAX_RUNS) {
    const runs = await runsOfDag(context.source, dagId, step + 1, before);
    for await (const batch of reader.batches(runs.slice(0, step)))
      yield { batch, isLast: batch.at(-1)?.run === runs.at(-1) };
    if (runs.length <= step) return;
    before = runs[step - 1];
  }
}

async function recentTracks(context: Context, dagId: string): Promise<Tracks> {
  return tracksOf((await readRuns(context, await runsOfDag(context.source, dagId, MAX_RUNS))).runs);
}

/** Those named, or without any the usual ones. A name that no recent run has, but one much like it, is a slip. */
async function columnsFor(
  context: Context,
  { dag, column: names, sort }: TableRequest,
  isFirstPage = true,
): Promise<TableColumn[]> {
  const recent = remembered(() => recentTracks(context, dag));
  const chosen = names.length > 0 ? names.map((name) => name.trim()) : usualColumns(await recent(), []);
  const columns = chosen.map((name) => columnOf(placeOfColumn(name)));
  if (sort && !["state", "due", ...chosen].includes(sort))
    throw new AppError(
      "bad_parameter",
      'Parameter "sort": it must be one of the columns, or state or due.',
      400,
      "sort",
    );
  if (!isFirstPage || names.length === 0) return columns;
  const lacks = (runs: RunValues[]) =>
    columns.find((column) => runs.every((run) => rowOf(run, [column]).cells[0] === null));
  const newest = await readRuns(context, await runsOfDag(context.source, dag, 4), {
    taskIds: tasksIn(columns),
  });
  const unknown = lacks(newest.runs) && lacks((await recent()).runs);
  const nearest =
    unknown &&
    nearestName(
      unknown.column,
      fieldsOf(await recent()).map(({ column }) => column),
    );
  if (!unknown || !nearest) return columns;
  const message = `Parameter "column": none of the last ${MAX_RUNS} runs has ${unknown.column}. Did you mean ${nearest}? /api/fields lists them.`;
  throw new AppError("bad_parameter", message, 400, "column");
}

async function allSorted(
  context: Context,
  request: TableRequest,
  columns: TableColumn[],
  cellLength?: number,
) {
  const [rows, notes] = [[] as TableRow[], new Set<string>()];
  let read = 0;
  for await (const { batch } of everyRun(context, request, columns, undefined, MAX_RUNS)) {
    read += batch.length;
    if (read > MAX_SORTED_RUNS)
      throw new AppError(
        "sort_too_large",
        `Sorting reads every run, and is limited to ${formatCount(MAX_SORTED_RUNS)}. Remove the sort.`,
        422,
      );
    rows.push(...rowsMeeting(request.where, batch, columns, cellLength));
    for (const note of leftOutOf(batch)) notes.add(note);
  }
  return { rows: sortedRuns(rows, columns, request.sort, request.order === "desc"), leftOut: [...notes] };
}

export async function tablePage(
  context: Context,
  request: TableRequest,
  limit: number,
  cursor?: Due,
): Promise<z.output<typeof tableModel>> {
  const { where, sort } = request;
  const columns = await columnsFor(context, request, !cursor);
  if (sort) {
    const { rows, leftOut } = await allSorted(context, request, columns);
    const start = cursor ? rows.findIndex((row) => row.runNumber === cursor.runNumber) + 1 : 0;
    if (cursor && start === 0) throw badCursor();
    const last = rows[start + limit] && rows[start + limit - 1];
    return {
      columns,
      rows: rows.slice(start, start + limit),
      next: last ? cursorAfter(last) : null,
      leftOut,
    };
  }
  const deadline = performance.now() + BUDGET_MS;
  const seen: RunValues[] = [];
  const rows: TableRow[] = [];
  let next: Due | undefined;
  for await (const { batch, isLast } of everyRun(
    context,
    request,
    columns,
    cursor,
    where.length > 0 ? MAX_RUNS : Math.min(limit, MAX_RUNS),
  )) {
    if (seen.length < MAX_RUNS) seen.push(...batch);
    rows.push(...rowsMeeting(where, batch, columns));
    const stops = !isLast && (rows.length >= limit || performance.now() > deadline);
    next = rows.length > limit ? rows[limit - 1] : stops ? batch.at(-1)?.run : undefined;
    if (next) break;
  }
  const slip = rows.length === 0 ? slipAmong(where, seen) : undefined;
  return {
    columns,
    rows: rows.slice(0, limit),
    next: next ? cursorAfter(next) : null,
    slip,
    leftOut: leftOutOf(seen),
  };
}

export async function* tableLines(context: Context, request: TableRequest): AsyncGenerator<Uint8Array> {
  const columns = await columnsFor(context, request);
  const lines = (rows: TableRow[]) =>
    Buffer.from(
      rows
        .map(({ runId, state, runAfter, cells }) =>
          csvLine([runId, state, runAfter, ...cells.map((cell) => cell?.text ?? "")]),
        )
        .join(""),
    );
  // Without the byte order mark, Excel reads the file in a legacy encoding.
  const header = Buffer.from(
    `\ufeff${csvLine(["runId", "state", "runAfter", ...columns.map(({ column }) => column)])}`,
  );
  if (request.sort)
    return yield Buffer.concat([header, lines((await allSorted(context, request, columns, Infinity)).rows)]);
  yield header;
  for await (const { batch } of everyRun(context, request, columns, undefined, MAX_RUNS))
    yield lines(rowsMeeting(request.where, batch, columns, Infinity));
}
