/** All the values of a run, in groups small enough to read at once and to tell when one has changed. */

import { between, eq, sql } from "drizzle-orm";
import type { RunRef } from "@/lib/airflow/xcom";
import { MEGABYTE } from "../dialects/dialect";
import { allOf, anyOf, bytes, integer, num, text } from "../fields";
import type { XcomSource } from "../layouts/layout";
import type { Db, Reader } from "../read";
import { dagRun } from "../schema/airflow";
import { fromEachSource, inOrder } from "../xcoms/conditions";
import { isRun } from "./facts";

const SLOTS_PER_GROUP = 50;
const BATCH = { groups: 100, bytes: 2 * MEGABYTE };

interface ValueGroup {
  taskId: string;
  firstSlot: number;
  count: number;
  storedBytes: number;
  lastPushed: string;
}

/** Those that the grid previews. A larger one takes longer to read than a log may. */
const valuesOfRun = (db: Db, source: XcomSource, run: RunRef) =>
  sql`from ${inOrder(db, dagRun, ...source.tables)} where ${allOf(
    isRun(run),
    source.inRun,
    source.joined,
    sql`${db.values.storedSize(source.value)} <= ${integer(db.values.previewLimit)}`,
  )}`;

function valueGroups(db: Db, run: RunRef): Promise<ValueGroup[]> {
  const values = fromEachSource(
    db,
    (source) => sql`select ${source.taskId} as task_id, ${source.timestamp} as pushed,
      ${source.slot} - ${source.slot} % ${integer(SLOTS_PER_GROUP)} as first_slot,
      ${db.values.storedSize(source.value)} as stored_size ${valuesOfRun(db, source, run)}`,
  );
  return db.select(
    {
      taskId: text(sql`task_id`),
      firstSlot: num(sql`first_slot`),
      count: num(sql`count(*)`),
      storedBytes: num(sql`sum(stored_size)`),
      lastPushed: text(sql`max(pushed)`),
    },
    sql`from ${values} listed group by task_id, first_slot`,
  );
}

/** The first megabyte of each. */
function valuesIn(db: Db, run: RunRef, groups: ValueGroup[]) {
  const inGroup = (source: XcomSource, { taskId, firstSlot }: ValueGroup) =>
    allOf(
      eq(source.taskId, taskId),
      between(source.slot, integer(firstSlot || -1), integer(firstSlot + SLOTS_PER_GROUP - 1)),
    );
  const values = fromEachSource(
    db,
    (source) => sql`select ${source.key} as xcom_key,
      substr(${db.values.bytes(source.value)}, 1, ${integer(MEGABYTE)}) as content
      ${valuesOfRun(db, source, run)} and ${anyOf(...groups.map((group) => inGroup(source, group)))}`,
  );
  return db.select({ key: text(sql`xcom_key`), bytes: bytes(sql`content`) }, sql`from ${values} listed`);
}

function* inBatches(groups: ValueGroup[]): Generator<ValueGroup[]> {
  let batch: ValueGroup[] = [];
  let bytes = 0;
  for (const group of groups) {
    bytes += group.storedBytes;
    if (batch.push(group) < BATCH.groups && bytes < BATCH.bytes) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

export async function* unseenValues(reader: Reader, run: RunRef, seen: Set<string>) {
  const groups = await reader.read([run.dagId], (db) => valueGroups(db, run));
  for (const batch of inBatches(groups.filter((group) => !seen.has(JSON.stringify(group))))) {
    yield* await reader.read([run.dagId], (db) => valuesIn(db, run, batch));
    for (const group of batch) seen.add(JSON.stringify(group));
  }
}
