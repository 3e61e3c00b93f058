import { between, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { UNMAPPED } from "@/lib/airflow/xcom";
import type { RunsValues, ValuesQuery } from "@/lib/source";
import { bytes, integer, integerList, nullable, num, text } from "../fields";
import type { XcomSource } from "../layouts/layout";
import type { Db } from "../read";
import { dagRun } from "../schema/airflow";
import { itemsInRuns } from "../xcoms/conditions";
import { encodeXcomId } from "../xcoms/position";

/** Nearly all values are this small. Of the others, one statement reads only so many. */
const SMALL_BYTES = 2048;
const MAX_LARGER = 200;

export async function valuesOfRuns(
  db: Db,
  { runs, filter, limit, maxBytes }: ValuesQuery,
): Promise<RunsValues> {
  const runIds = new Map(runs.map(({ runNumber, runId }) => [runNumber, runId]));
  const runPks = [...runIds.keys()];
  const sizeOf = (source: XcomSource) => db.values.storedSize(source.value);
  const content = (column: SQLWrapper, upTo: number) =>
    sql`case when coalesce(${db.values.storedSize(column)}, 0) <= ${integer(upTo)} then substr(coalesce(${db.values.bytes(column)}, 'null'), 1, ${integer(maxBytes + 1)}) end`;
  const readable = (bytes: Uint8Array | null) => (bytes && bytes.length <= maxBytes ? bytes : undefined);

  const select = (upTo: number, most: number, also?: (source: XcomSource) => SQL) => {
    const columns = (source: XcomSource) => ({
      run_pk: dagRun.id,
      task_id: source.taskId,
      slot: source.slot,
      xcom_key: source.key,
      attempt_id: source.attemptId,
      content: content(source.value, upTo),
    });
    return db.select(
      {
        runPk: num(sql`run_pk`),
        taskId: text(sql`task_id`),
        slot: num(sql`slot`),
        key: text(sql`xcom_key`),
        attemptId: nullable(text(sql`attempt_id`)),
        bytes: nullable(bytes(sql`content`)),
      },
      sql`from ${itemsInRuns(db, filter, runPks, columns, most, also)} listed`,
    );
  };
  const rows = await select(SMALL_BYTES, limit);
  const isLarger = (source: XcomSource) =>
    between(sizeOf(source), integer(SMALL_BYTES + 1), integer(maxBytes));
  const larger = rows.some(({ bytes }) => !bytes) ? await select(maxBytes, MAX_LARGER, isLarger) : [];
  const largerById = new Map(larger.map((row) => [encodeXcomId(row), row.bytes]));
  const confs = await db.select(
    { runId: text(dagRun.runId), conf: nullable(bytes(content(dagRun.conf, maxBytes))) },
    sql`from ${dagRun} where ${dagRun.id} in (${integerList(runPks)})`,
  );
  return {
    confs: new Map(confs.map(({ runId, conf }) => [runId, readable(conf) ?? new Uint8Array()])),
    xcoms: rows.map((row) => ({
      runId: runIds.get(row.runPk) ?? "",
      taskId: row.taskId,
      key: row.key,
      isOneOfSeveral: row.slot !== UNMAPPED,
      id: () => encodeXcomId(row),
      bytes: readable(row.bytes ?? largerById.get(encodeXcomId(row)) ?? null),
    })),
  };
}
