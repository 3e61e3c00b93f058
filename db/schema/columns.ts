import { customType, integer, timestamp, varchar } from "drizzle-orm/pg-core";

export const identifier = (name: string) => varchar(name, { length: 250 });

/** As text, because a Date would drop the microseconds. */
export const instant = (name: string) => timestamp(name, { withTimezone: true, mode: "string" });

/** As text, because Drizzle's own JSON columns round large integers. */
export const jsonText = customType<{ data: string }>({ dataType: () => "json" });

export const bytea = customType<{ data: Uint8Array }>({ dataType: () => "bytea" });

export const taskCoordinates = () => ({
  dagId: identifier("dag_id").notNull(),
  runId: identifier("run_id").notNull(),
  taskId: identifier("task_id").notNull(),
  mapIndex: integer("map_index").notNull(),
});
