/** Not tables: the names under which every layout offers the same columns. */
import { boolean, integer, pgTable, text, uuid } from "drizzle-orm/pg-core";
import { tryColumns } from "./airflow";

/** Every try of every task, current or earlier. Select it with `from ${db.layout.tries}`. */
export const tries = pgTable("tries", {
  ...tryColumns(),
  isCurrent: boolean("is_current").notNull(),
  /** What `map_index_template` gave. NULL before Airflow 2.9. */
  mapName: text("map_name"),
  /** NULL before Airflow 3.4, as are the next three. */
  attemptId: uuid("attempt_id"),
  iteration: integer("iteration"),
  regionId: uuid("region_id"),
  regionIndex: integer("region_index"),
});
