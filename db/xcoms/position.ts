import { z } from "zod";
import { AppError } from "@/lib/errors";

/** What names an XCom, in the grid's own order. It stays the same when the value is pushed again. */
export interface Position {
  runPk: number;
  taskId: string;
  slot: number;
  key: string;
  attemptId: string | null;
}

/** A place between rows, and the way to go from it. */
export interface Cursor {
  backward: boolean;
  runPk: number;
  /** The row to start after. Absent when the whole run has been passed. */
  row?: Position;
  /** In a sorted grid: the order's name, and that row's value in it. */
  sorted?: { order: string; value: string };
}

const name = z
  .string()
  .max(1024)
  .refine((text) => !text.includes("\0"));
const attemptId = z.string().regex(/^([0-9a-f]{32}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})$/);
const positionTuple = z
  .tuple([z.int32(), name, z.int32(), name, attemptId.nullable()])
  .transform(([runPk, taskId, slot, key, attemptId]): Position => ({ runPk, taskId, slot, key, attemptId }));
const cursorTuple = z
  .tuple([
    z.boolean(),
    z.int32(),
    positionTuple.nullable(),
    z.object({ order: name, value: name }).nullable(),
  ])
  .transform(
    ([backward, runPk, row, sorted]): Cursor => ({
      backward,
      runPk,
      row: row ?? undefined,
      sorted: sorted ?? undefined,
    }),
  );

const tupleOf = (at: Position) => [at.runPk, at.taskId, at.slot, at.key, at.attemptId];
const encode = (value: unknown) => Buffer.from(JSON.stringify(value)).toString("base64url");

function decode<T>(schema: z.ZodType<T>, token: string, failure: AppError): T {
  try {
    return schema.parse(JSON.parse(Buffer.from(token, "base64url").toString()));
  } catch {
    throw failure;
  }
}

export const badCursor = () =>
  new AppError(
    "bad_cursor",
    "This cursor is damaged or belongs to another sort order. Remove it to start from the first page.",
  );

export const encodeXcomId = (position: Position) => encode(tupleOf(position));

export const decodeXcomId = (id: string) =>
  decode(
    positionTuple,
    id,
    new AppError("bad_id", "This is not the id of an XCom. The link may have been cut short.", 404),
  );

export const encodeCursor = ({ backward, runPk, row, sorted }: Cursor) =>
  encode([backward, runPk, row ? tupleOf(row) : null, sorted ?? null]);

export const decodeCursor = (token: string) => decode(cursorTuple, token, badCursor());
