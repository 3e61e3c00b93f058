/**
 * The columns of Airflow 3.0 to 3.3 that the product reads or the demo writes, with Airflow's keys and indexes.
 * The demo's tables are generated from this file. Queries on MySQL and SQLite use only the names.
 */
import {
  boolean,
  customType,
  doublePrecision,
  foreignKey,
  index,
  integer,
  pgTable,
  primaryKey,
  serial,
  text,
  unique,
  uuid,
  varchar,
} from "drizzle-orm/pg-core";
import { bytea, identifier, instant, jsonText, taskCoordinates } from "./columns";

const jsonbText = customType<{ data: string }>({ dataType: () => "jsonb" });

export const dag = pgTable("dag", {
  dagId: identifier("dag_id").primaryKey(),
  isPaused: boolean("is_paused").notNull(),
  isStale: boolean("is_stale").notNull(),
  hasImportErrors: boolean("has_import_errors"),
  description: text("description"),
  fileloc: varchar("fileloc", { length: 2000 }),
  timetableDescription: varchar("timetable_description", { length: 1000 }),
});

export const dagRun = pgTable(
  "dag_run",
  {
    id: serial("id").primaryKey(),
    dagId: identifier("dag_id").notNull(),
    runId: identifier("run_id").notNull(),
    state: varchar("state", { length: 50 }).notNull(),
    runType: varchar("run_type", { length: 50 }).notNull(),
    triggeredBy: varchar("triggered_by", { length: 50 }),
    logicalDate: instant("logical_date"),
    runAfter: instant("run_after").notNull(),
    queuedAt: instant("queued_at"),
    startDate: instant("start_date"),
    endDate: instant("end_date"),
    conf: jsonbText("conf"),
    logTemplateId: integer("log_template_id"),
    createdDagVersionId: uuid("created_dag_version_id"),
  },
  (run) => [
    unique("dag_run_dag_id_run_id_key").on(run.dagId, run.runId),
    unique("dag_run_dag_id_logical_date_key").on(run.dagId, run.logicalDate),
    index("idx_dag_run_dag_id").on(run.dagId),
    index("idx_dag_run_run_after").on(run.runAfter),
  ],
);

export const tryColumns = () => ({
  ...taskCoordinates(),
  tryNumber: integer("try_number").notNull(),
  maxTries: integer("max_tries"),
  state: varchar("state", { length: 20 }),
  startDate: instant("start_date"),
  endDate: instant("end_date"),
  duration: doublePrecision("duration"),
  operator: varchar("operator", { length: 1000 }),
  dagVersionId: uuid("dag_version_id"),
});

export const taskInstance = pgTable(
  "task_instance",
  { id: uuid("id").primaryKey(), ...tryColumns() },
  (task) => [
    unique("task_instance_composite_key").on(task.dagId, task.taskId, task.runId, task.mapIndex),
    index("ti_dag_run").on(task.dagId, task.runId),
  ],
);

export const taskInstanceHistory = pgTable(
  "task_instance_history",
  { taskInstanceId: uuid("task_instance_id").primaryKey(), ...tryColumns() },
  (task) => [
    unique("task_instance_history_dtrt_uq").on(
      task.dagId,
      task.taskId,
      task.runId,
      task.mapIndex,
      task.tryNumber,
    ),
  ],
);

export const xcomColumns = () => ({
  dagRunId: integer("dag_run_id").notNull(),
  ...taskCoordinates(),
  key: varchar("key", { length: 512 }).notNull(),
  value: jsonbText("value"),
  timestamp: instant("timestamp").notNull(),
});

export const xcom = pgTable("xcom", xcomColumns(), (row) => [
  primaryKey({ name: "xcom_pkey", columns: [row.dagRunId, row.taskId, row.mapIndex, row.key] }),
  index("idx_xcom_key").on(row.key),
  index("idx_xcom_task_instance").on(row.dagId, row.taskId, row.runId, row.mapIndex),
  foreignKey({
    name: "xcom_task_instance_fkey",
    columns: [row.dagId, row.taskId, row.runId, row.mapIndex],
    foreignColumns: [taskInstance.dagId, taskInstance.taskId, taskInstance.runId, taskInstance.mapIndex],
  }).onDelete("cascade"),
]);

export const renderedFieldsColumns = () => ({
  ...taskCoordinates(),
  renderedFields: jsonText("rendered_fields").notNull(),
});

export const renderedFields = pgTable("rendered_task_instance_fields", renderedFieldsColumns(), (row) => [
  primaryKey({
    name: "rendered_task_instance_fields_pkey",
    columns: [row.dagId, row.taskId, row.runId, row.mapIndex],
  }),
]);

/** Airflow 2 keeps one row per DAG, without `id`, `dag_version_id` and `created_at`. */
export const serializedDag = pgTable("serialized_dag", {
  id: uuid("id").primaryKey(),
  dagId: identifier("dag_id").notNull(),
  data: jsonText("data"),
  dataCompressed: bytea("data_compressed"),
  dagHash: varchar("dag_hash", { length: 32 }).notNull(),
  dagVersionId: uuid("dag_version_id").notNull().unique(),
  createdAt: instant("created_at").notNull(),
  lastUpdated: instant("last_updated").notNull(),
});

/** Airflow 2 keeps one row per file, with only `fileloc`, `last_updated` and `source_code` of these. */
export const dagCode = pgTable("dag_code", {
  dagVersionId: uuid("dag_version_id").primaryKey(),
  dagId: identifier("dag_id").notNull(),
  fileloc: varchar("fileloc", { length: 2000 }).notNull(),
  lastUpdated: instant("last_updated").notNull(),
  sourceCode: text("source_code").notNull(),
});

export const logTemplate = pgTable("log_template", {
  id: serial("id").primaryKey(),
  filename: text("filename").notNull(),
});
