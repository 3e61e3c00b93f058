/**
 * Airflow 3.4 has no index that gives a run's task instances in the grid's order, so a run is sorted whole. One with
 * a widely mapped task is read by the index of each task instead.
 */
import { eq, type SQL, sql } from "drizzle-orm";
import { allOf, commaList, integer, integerList, num } from "../fields";
import type { XcomSource } from "../layouts/layout";
import type { Db } from "../read";
import { dagRun } from "../schema/airflow";
import { attempt } from "../schema/airflow34";
import { inOrder } from "./conditions";
import { directed } from "./rows";

/** A run of thousands of tasks that are not mapped is quicker to sort. */
const LARGE = { instances: 2000, index: 100 };

export async function largeAmong(db: Db, source: XcomSource, runPks: number[]): Promise<number[]> {
  if (source.indexedLikeXcom || db.dialect.engine !== "postgres") return [];
  const found = await db.select(
    { pk: num(dagRun.id) },
    sql`from ${dagRun} where ${dagRun.id} in (${integerList(runPks)}) and (
      select count(*) = ${integer(LARGE.instances)} and max(region_index) >= ${integer(LARGE.index)}
      from (select region_index from ${attempt} where ${source.inRun} limit ${integer(LARGE.instances)}) first)`,
  );
  return found.map(({ pk }) => pk);
}

/** For the row of `dag_run` beside it: the first rows of each task and region, in no order. */
export function firstOfEachTask(
  db: Db,
  source: XcomSource,
  select: SQL,
  matches: SQL,
  backward: boolean,
  first: SQL,
): SQL {
  const inDag = eq(attempt.dagId, dagRun.dagId);
  const ofTask = allOf(inDag, sql`${attempt.taskId} = hop.task_id`);
  // Given the run id by itself, the planner would take the index of runs, and sort.
  const place = sql`(${attempt.runId}, ${attempt.regionId})`;
  const here = sql`(${dagRun.runId}, hop.region_id)`;
  const task = (after?: SQL) =>
    sql`(select min(${attempt.taskId}) from ${attempt} where ${allOf(inDag, after)})`;
  const region = (from: SQL) =>
    sql`(select ${attempt.regionId} from ${attempt} where ${ofTask} and ${from} and ${attempt.runId} <= ${dagRun.runId}
      order by ${attempt.runId}, ${attempt.regionId} limit 1)`;
  const order = [attempt.runId, attempt.regionId, source.slot, source.key, source.attemptId];
  return sql`with recursive tasks(task_id) as (
      select ${task()} union all
      select ${task(sql`${attempt.taskId} > hop.task_id`)} from tasks hop where hop.task_id is not null
    ), regions(task_id, region_id) as (
      select hop.task_id, ${region(sql`${attempt.runId} >= ${dagRun.runId}`)} from tasks hop union all
      select hop.task_id, ${region(sql`${place} > ${here}`)} from regions hop where hop.region_id is not null
    )
    select held.* from regions hop, lateral (
      ${select} from ${inOrder(db, ...source.tables)} where ${ofTask} and ${place} between ${here} and ${here} and ${matches}
      order by ${commaList(directed(order, backward))} ${first}
    ) held where hop.region_id is not null`;
}
