import { z } from "zod";
import type { Place } from "@/lib/source";
import { badCursor, badId } from "@/lib/source";
import { fromToken, toToken } from "@/lib/text/token";

/** What names an XCom, in the grid's own order. It stays the same when the value is pushed again. */
export interface Position {
  runPk: number;
  taskId: string;
  slot: number;
  key: string;
  attemptId: string | null;
}

/** A place between rows. */
export interface Edge {
  runPk: number;
  /** The row to start after. Absent when the whole run has been passed. */
  row?: Position;
  /** When the run was due, in a scan by that. */
  runAfter?: string;
  /** How much of the table a sweep has read, from 0 to 1. */
  swept?: number;
}

const name = z
  .string()
  .max(1024)
  .refine((text) => !text.includes("\0"));
const attemptId = z.string().regex(/^([0-9a-f]{32}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})$/);
const positionTuple = z
  .tuple([z.int32(), name, z.int32(), name, attemptId.nullable()])
  .transform(([runPk, taskId, slot, key, attemptId]): Position => ({ runPk, taskId, slot, key, attemptId }));
const placeTuple = z.tuple([
  z.int32(),
  positionTuple.nullable(),
  z.union([z.iso.datetime({ precision: 6 }), z.number().min(0).max(1)]).optional(),
]);

const tupleOf = (at: Position) => [at.runPk, at.taskId, at.slot, at.key, at.attemptId];

export const encodeXcomId = (position: Position) => toToken(tupleOf(position));

export function decodeXcomId(id: string): Position {
  const position = fromToken(positionTuple, id);
  if (!position) throw badId();
  return position;
}

export const toPlace = ({ runPk, row, runAfter, swept }: Edge): Place => [
  runPk,
  row ? tupleOf(row) : null,
  ...(runAfter || swept ? [runAfter ?? swept] : []),
];

export function edgeAt(place: Place): Edge {
  const { data } = placeTuple.safeParse(place);
  if (!data) throw badCursor();
  const [runPk, row, more] = data;
  return {
    runPk,
    row: row ?? undefined,
    ...(typeof more === "number" ? { swept: more } : { runAfter: more }),
  };
}
