import { gt, inArray, sql } from "drizzle-orm";
import type { Dag } from "@/lib/airflow/models";
import type { DagQuery } from "@/lib/source";
import { allOf, flag, integer, nullable, num, text } from "./fields";
import type { Db } from "./read";
import { dag } from "./schema/airflow";

export function selectDags(db: Db, { ids, has, after, current, limit }: DagQuery): Promise<Dag[]> {
  return db.select(
    {
      dagId: text(dag.dagId),
      description: nullable(text(sql`substr(${dag.description}, 1, 1000)`)),
      schedule: nullable(text(dag.timetableDescription)),
      isPaused: flag(dag.isPaused),
      isStale: flag(db.layout.dagIsStale),
    },
    sql`from ${dag} where ${allOf(
      ids && inArray(dag.dagId, ids),
      !!has && db.dialect.nameHas(dag.dagId, has),
      after !== undefined && gt(dag.dagId, after),
      current && sql`not (${db.layout.dagIsStale})`,
    )} order by ${dag.dagId} limit ${integer(limit)}`,
  );
}

/** As many as Airflow's API lists to someone who may read them all. */
export async function countDags(db: Db): Promise<number> {
  const listed = db.layout.name === "2.x" ? sql`where not ${dag}.is_subdag` : sql``;
  const [row] = await db.select({ count: num(sql`count(*)`) }, sql`from ${dag} ${listed}`);
  return row?.count ?? Infinity;
}
