import { eq, type SQL, sql } from "drizzle-orm";
import type { XcomRow } from "@/lib/airflow/models";
import { xcomGone } from "@/lib/source";
import { allOf, flag } from "../fields";
import type { XcomSource } from "../layouts/layout";
import type { Db, Reader } from "../read";
import { fromEachSource } from "./conditions";
import type { Position } from "./position";
import { decodeXcomId } from "./position";
import { type FoundRow, locatorOf } from "./rows";
import { rowsInRuns } from "./rows-in-runs";

export const readRow = (reader: Reader, id: string) =>
  reader.readListing(
    (db) => rowAt(db, decodeXcomId(id)),
    ({ row }) => [row],
  );

async function rowAt(db: Db, position: Position): Promise<FoundRow> {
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

/** Inside the database, so that neither value nor a hash of it leaves it. */
export async function sameBytes(db: Db, ...rows: [XcomRow, XcomRow]): Promise<boolean> {
  const [a, b] = rows.map(({ id }) => {
    const found = fromEachSource(
      db,
      (source) => sql`select ${db.values.bytes(source.value)} as content
        from ${source.value.table} where ${source.valueAt(locatorOf(decodeXcomId(id)))} limit 1`,
    );
    return sql`coalesce((select content from ${found} found limit 1), 'null')`;
  });
  const [answer] = await db.select({ same: flag(sql`case when ${a} = ${b} then 1 else 0 end`) }, sql``);
  return answer?.same ?? false;
}
