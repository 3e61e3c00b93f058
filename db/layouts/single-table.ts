import { eq, getTableColumns, type SQLWrapper, sql } from "drizzle-orm";
import type { Dialect } from "../dialects/dialect";
import { allOf } from "../fields";
import { dag, dagRun, taskInstance, taskInstanceHistory, xcom } from "../schema/airflow";
import type { xcomV1 } from "../schema/airflow34";
import type { Layout, XcomSource } from "./layout";
import { selectTries, triesRelation } from "./tries";

const NULL = sql`null`;
const NO_NUMBER = sql`nullif(0, 0)`;

/** Also describes `xcom_v1`, which is this table renamed. */
export function coordinateSource(table: typeof xcom | typeof xcomV1): Omit<XcomSource, "mapName"> {
  return {
    tables: [table],
    inRun: eq(table.dagRunId, dagRun.id),
    runPk: table.dagRunId,
    runOfValue: table.dagRunId,
    dagId: table.dagId,
    runId: table.runId,
    taskId: table.taskId,
    slot: table.mapIndex,
    mapIndex: table.mapIndex,
    key: table.key,
    indexedLikeXcom: true,
    timestamp: table.timestamp,
    value: table.value,
    valueAt: (at) =>
      allOf(
        eq(table.dagRunId, at.runPk),
        eq(table.taskId, at.taskId),
        eq(table.mapIndex, at.slot),
        eq(table.key, at.key),
      ),
    attemptId: NULL,
    iteration: NO_NUMBER,
    earlierTry: NO_NUMBER,
  };
}

export const airflow3Shared = {
  storage: "json",
  run: {
    logicalDate: dagRun.logicalDate,
    runAfter: dagRun.runAfter,
    triggeredBy: dagRun.triggeredBy,
    dagVersionId: dagRun.createdDagVersionId,
  },
  dagIsStale: sql`${dag.isStale}`,
  versionedDags: true,
  runIsTest: sql`${dagRun.triggeredBy} = 'TEST'`,
  takesTriesBack: false,
} satisfies Partial<Layout>;

function xcomsAndTries(versioned: boolean, hasHistory: boolean, hasMapNames: boolean) {
  const nameIn = (table: SQLWrapper) => (hasMapNames ? sql`${table}.rendered_map_index` : NULL);
  const mapName = (dialect: Dialect) =>
    sql`(select ${nameIn(taskInstance)} from ${taskInstance} ${dialect.atKey(
      [taskInstance.dagId, taskInstance.taskId, taskInstance.runId, taskInstance.mapIndex],
      sql`chosen.dag_id, chosen.task_id, chosen.run_id, chosen.map_index`,
    )})`;
  const branch = (table: typeof taskInstance | typeof taskInstanceHistory) =>
    selectTries(
      {
        ...getTableColumns(table),
        dagVersionId: versioned ? table.dagVersionId : NULL,
        isCurrent: table === taskInstance ? sql`true` : sql`false`,
        mapName: nameIn(table),
        attemptId: NULL,
        iteration: NO_NUMBER,
        regionId: NULL,
        regionIndex: NO_NUMBER,
      },
      sql`from ${table}`,
    );
  const current = branch(taskInstance);
  return {
    xcomSources: [{ ...coordinateSource(xcom), mapName: hasMapNames ? mapName : () => NULL }],
    currentTries: triesRelation(current),
    tries: triesRelation(current, ...(hasHistory ? [branch(taskInstanceHistory)] : [])),
  };
}

export function airflow2Layout(hasHistory: boolean, hasMapNames: boolean): Layout {
  const executionDate = sql`${dagRun}.execution_date`;
  return {
    name: "2.x",
    storage: "bytes",
    run: { logicalDate: executionDate, runAfter: executionDate, triggeredBy: NULL, dagVersionId: NULL },
    dagIsStale: sql`not ${dag}.is_active`,
    versionedDags: false,
    runIsTest: sql`(${dagRun.runType} = 'manual' and not ${dagRun}.external_trigger)`,
    takesTriesBack: !hasHistory,
    marksResults: false,
    ...xcomsAndTries(false, hasHistory, hasMapNames),
  };
}

export function airflow3Layout(marksResults: boolean, hasMapNames: boolean): Layout {
  return { name: "3.0-3.3", marksResults, ...airflow3Shared, ...xcomsAndTries(true, true, hasMapNames) };
}
