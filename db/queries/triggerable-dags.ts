import { inArray, sql } from "drizzle-orm";
import type { DagSummary } from "@/features/trigger/form";
import { allOf, flag, integer, nullable, text } from "../fields";
import { readListing } from "../read";
import { dag } from "../schema/airflow";

export const MAX_LISTED_DAGS = 50;

/** DAGs whose file still exists, by exact ids or by a part of the id. */
export function triggerableDags({ ids, has }: { ids?: string[]; has?: string }): Promise<DagSummary[]> {
  return readListing(
    (db) =>
      db.select(
        {
          dagId: text(dag.dagId),
          description: nullable(text(sql`substr(${dag.description}, 1, 1000)`)),
          isPaused: flag(dag.isPaused),
          schedule: nullable(text(dag.timetableDescription)),
        },
        sql`from ${dag} where ${allOf(
          sql`not (${db.layout.dagIsStale})`,
          ids && inArray(dag.dagId, ids),
          !!has && db.dialect.nameHas(dag.dagId, has),
        )} order by ${dag.dagId} limit ${integer(MAX_LISTED_DAGS)}`,
      ),
    (dags) => dags,
  );
}
