import { eq, getTableColumns, type SQL, sql } from "drizzle-orm";
import { allOf } from "../fields";
import { dagRun } from "../schema/airflow";
import { attempt, legacyOwner, region, xcomV1, xcomV2 } from "../schema/airflow34";
import type { Layout, XcomSource } from "./layout";
import { airflow3Shared, coordinateSource } from "./single-table";
import { selectTries, triesRelation } from "./tries";

const isCurrent = sql`${attempt.workingSet} is true`;

/** Picks by the attempt's region: the task's own expansion, a loop, or none (rows from before 3.4 and plain tasks). */
function byRegion(expansion: SQL, loop: SQL, none: SQL): SQL {
  return sql`case when ${attempt.regionIndex} < 0 then ${none} else coalesce((
    select case when ${region.nodeId} = ${attempt.taskId} then ${expansion} else ${loop} end
    from ${region} where ${region.id} = ${attempt.regionId}), ${none}) end`;
}

const index = sql`${attempt.regionIndex}`;
const mapIndex = byRegion(index, sql`-1`, index);
const iteration = byRegion(sql`${region.parentRegionIndex}`, index, sql`null`);

const mapName = sql`${attempt}.rendered_map_index`;

const ofAttempt = {
  mapName: () => sql`(select ${mapName} from ${attempt} where ${attempt.id} = chosen.attempt_id)`,
  attemptId: attempt.id,
  earlierTry: sql`case when ${isCurrent} then null else ${attempt.tryNumber} end`,
  ofCurrentTry: isCurrent,
};

const attemptInRun = allOf(eq(attempt.dagId, dagRun.dagId), eq(attempt.runId, dagRun.runId));

const v2: XcomSource = {
  ...ofAttempt,
  tables: [attempt, xcomV2],
  joined: eq(xcomV2.taskInstanceId, attempt.id),
  inRun: attemptInRun,
  runPk: sql`(select ${dagRun.id} from ${dagRun} where ${attemptInRun})`,
  runOfValue: sql`(select ${dagRun.id} from ${attempt}, ${dagRun} where ${attempt.id} = ${xcomV2.taskInstanceId} and ${attemptInRun})`,
  dagId: attempt.dagId,
  runId: attempt.runId,
  taskId: attempt.taskId,
  slot: attempt.regionIndex,
  mapIndex,
  iteration,
  key: xcomV2.key,
  indexedLikeXcom: false,
  timestamp: xcomV2.timestamp,
  value: xcomV2.value,
  valueAt: (at) => allOf(eq(xcomV2.taskInstanceId, at.attemptId), eq(xcomV2.key, at.key)),
};

const v1: XcomSource = {
  ...coordinateSource(xcomV1),
  ...ofAttempt,
  tables: [xcomV1, legacyOwner, attempt],
  joined: allOf(
    eq(legacyOwner.dagId, xcomV1.dagId),
    eq(legacyOwner.taskId, xcomV1.taskId),
    eq(legacyOwner.runId, xcomV1.runId),
    eq(legacyOwner.mapIndex, xcomV1.mapIndex),
    eq(attempt.id, legacyOwner.taskInstanceId),
    // A v2 row hides the v1 row of the same attempt and key.
    sql`not exists (select 1 from ${xcomV2} where ${xcomV2.taskInstanceId} = ${attempt.id} and ${xcomV2.key} = ${xcomV1.key})`,
  ),
};

/** `xcom_v1` never gains rows, so an empty one can be left out of every query. */
export function airflow34Layout(hasLegacyRows: boolean): Layout {
  const columns = {
    ...getTableColumns(attempt),
    mapIndex,
    mapName,
    iteration,
    isCurrent,
    attemptId: attempt.id,
  };
  return {
    name: "3.4",
    marksResults: true,
    ...airflow3Shared,
    xcomSources: hasLegacyRows ? [v2, v1] : [v2],
    tries: triesRelation(selectTries(columns, sql`from ${attempt}`)),
    currentTries: triesRelation(selectTries(columns, sql`from ${attempt} where ${isCurrent}`)),
  };
}
