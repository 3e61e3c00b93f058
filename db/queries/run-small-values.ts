import { inArray, sql } from "drizzle-orm";
import type { RunRef } from "@/lib/xcom";
import { allOf, bytes, integer, text } from "../fields";
import type { Db } from "../read";
import { isRun } from "../runs/facts";
import { dagRun } from "../schema/airflow";
import { fromEachSource, inOrder } from "../xcoms/conditions";

const MAX_VALUES = 500;
const MAX_VALUE_BYTES = 16 * 1024;

/** The first small XComs of a run, which is where a secret that one of its tasks prints would have come from. */
export function runSmallValues(
  db: Db,
  run: RunRef,
  taskIds?: string[],
): Promise<{ key: string; bytes: Uint8Array }[]> {
  const values = fromEachSource(
    db,
    (source) => sql`select ${source.key} as xcom_key, ${db.values.bytes(source.value)} as content
      from ${inOrder(db, dagRun, ...source.tables)}
      where ${allOf(isRun(run), source.inRun, source.joined, taskIds && inArray(source.taskId, taskIds), sql`${db.values.storedSize(source.value)} <= ${integer(MAX_VALUE_BYTES)}`)}
      limit ${integer(MAX_VALUES)}`,
  );
  return db.select(
    { key: text(sql`small.xcom_key`), bytes: bytes(sql`small.content`) },
    // The stored size may be a compressed one.
    sql`from ${values} small where length(small.content) <= ${integer(MAX_VALUE_BYTES)}`,
  );
}
