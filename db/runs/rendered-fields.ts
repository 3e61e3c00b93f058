import { eq, type SQL, sql } from "drizzle-orm";
import type { PgColumn } from "drizzle-orm/pg-core";
import type { TaskState } from "@/lib/airflow/models";
import type { RunRef } from "@/lib/airflow/xcom";
import type { StoredValue } from "@/lib/values/decode";
import { allOf, bytes, integer } from "../fields";
import type { Db } from "../read";
import { renderedFields } from "../schema/airflow";
import { legacyOwner, renderedFieldsV1, renderedFieldsV2 } from "../schema/airflow34";

const MAX_BYTES = 256 * 1024;

/** Airflow cuts each field short, so only with that limit raised is this the mere start of a document. */
export async function storedRenderedFields(
  db: Db,
  task: RunRef & TaskState,
): Promise<StoredValue | undefined> {
  const first = async (column: PgColumn, condition: SQL) => {
    const [row] = await db.select(
      { bytes: bytes(sql`substr(${db.dialect.values.json.bytes(column)}, 1, ${integer(MAX_BYTES)})`) },
      sql`from ${column.table} where ${condition}`,
    );
    return row && { ...row, tail: row.bytes.length === MAX_BYTES ? new Uint8Array() : undefined };
  };
  const ofTask = (table: typeof renderedFields | typeof renderedFieldsV1 | typeof legacyOwner) =>
    allOf(
      eq(table.dagId, task.dagId),
      eq(table.runId, task.runId),
      eq(table.taskId, task.taskId),
      eq(table.mapIndex, integer(task.mapIndex)),
    );
  if (task.attemptId === null) return first(renderedFields.renderedFields, ofTask(renderedFields));

  const ownsOldRow = sql`exists (select 1 from ${legacyOwner}
    where ${allOf(ofTask(legacyOwner), eq(legacyOwner.taskInstanceId, task.attemptId))})`;
  return (
    (await first(renderedFieldsV2.renderedFields, eq(renderedFieldsV2.taskInstanceId, task.attemptId))) ??
    first(renderedFieldsV1.renderedFields, allOf(ofTask(renderedFieldsV1), ownsOldRow))
  );
}
