/** The tables that Airflow 3.4 added or reshaped. */
import { boolean, integer, pgTable, uuid, varchar } from "drizzle-orm/pg-core";
import { renderedFieldsColumns, tryColumns, xcomColumns } from "./airflow";
import { identifier, instant, jsonText, taskCoordinates } from "./columns";

const { mapIndex: _renamed, ...attemptColumns } = tryColumns();

/** Holds every try. `working_set` is true for the current one and NULL for the rest. */
export const attempt = pgTable("task_instance", {
  id: uuid("id").primaryKey(),
  ...attemptColumns,
  regionId: uuid("region_id").notNull(),
  regionIndex: integer("region_index").notNull(),
  workingSet: boolean("working_set"),
});

/** One expansion of a mapped task, or one execution of a loop. */
export const region = pgTable("dynamic_region", {
  id: uuid("id").primaryKey(),
  nodeId: identifier("node_id").notNull(),
  dagId: identifier("dag_id").notNull(),
  runId: identifier("run_id").notNull(),
  parentRegionId: uuid("parent_region_id"),
  parentRegionIndex: integer("parent_region_index"),
  forkedFromRegionId: uuid("forked_from_region_id"),
});

export const xcomV1 = pgTable("xcom_v1", xcomColumns());

export const xcomV2 = pgTable("xcom_v2", {
  taskInstanceId: uuid("task_instance_id").notNull(),
  key: varchar("key", { length: 512 }).notNull(),
  value: jsonText("value"),
  timestamp: instant("timestamp").notNull(),
});

/** Ties the rows written before the upgrade to an attempt. */
export const legacyOwner = pgTable("legacy_task_data_owner", {
  ...taskCoordinates(),
  taskInstanceId: uuid("task_instance_id").notNull(),
});

export const renderedFieldsV1 = pgTable("rtif_v1", renderedFieldsColumns());

export const renderedFieldsV2 = pgTable("rtif_v2", {
  taskInstanceId: uuid("task_instance_id").notNull(),
  renderedFields: jsonText("rendered_fields").notNull(),
});
