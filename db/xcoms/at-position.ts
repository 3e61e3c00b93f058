import { eq, type SQL } from "drizzle-orm";
import { AppError } from "@/lib/errors";
import { allOf } from "../fields";
import type { XcomSource } from "../layouts/layout";
import { type Db, readListing } from "../read";
import type { Position } from "./position";
import { type FoundRow, locatorOf } from "./rows";
import { rowsInRuns } from "./rows-in-runs";

export const xcomGone = () =>
  new AppError(
    "not_found",
    "This XCom no longer exists. Its task may have run again, or its run may have been deleted.",
    404,
  );

export const readRow = (position: Position, signal?: AbortSignal) =>
  readListing(
    (db) => rowAt(db, position),
    ({ row }) => [row],
    { signal },
  );

export async function rowAt(db: Db, position: Position): Promise<FoundRow> {
  const at = locatorOf(position);
  const condition = (source: XcomSource): SQL =>
    allOf(
      source.joined,
      eq(source.taskId, at.taskId),
      eq(source.slot, at.slot),
      eq(source.key, at.key),
      // A link from before an upgrade to 3.4 names no attempt, and means the current one.
      source.ofCurrentTry && (position.attemptId ? eq(source.attemptId, at.attemptId) : source.ofCurrentTry),
    );
  const [found] = await rowsInRuns(db, { runPks: [position.runPk], condition, limit: 1 });
  if (!found) throw xcomGone();
  return found;
}
