import { z } from "zod";
import type { Start } from "@/lib/source";
import { badCursor } from "@/lib/source";
import { fromToken, toToken } from "@/lib/text/token";

export interface Cursor extends Start {
  /** In any but the grid's own order: that order's name, and the row's value in it. */
  sorted?: { order: string; value: string };
}

const text = z
  .string()
  .max(1024)
  .refine((text) => !text.includes("\0"));
const sorted = z.object({ order: text, value: text }).nullable();

const cursorTuple = z.tuple([z.boolean()], z.unknown()).transform(
  ([backward, ...rest]): Cursor => ({
    backward,
    sorted: sorted.parse(rest.pop()) ?? undefined,
    place: rest,
  }),
);

export const encodeCursor = ({ backward, place, sorted }: Cursor) =>
  toToken([backward, ...place, sorted ?? null]);

export function decodeCursor(token: string): Cursor {
  const cursor = fromToken(cursorTuple, token);
  if (!cursor) throw badCursor();
  return cursor;
}
