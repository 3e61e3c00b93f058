import { gt, sql } from "drizzle-orm";
import type { DagListRequest } from "@/features/run/request";
import type { DagList } from "@/features/run/types";
import { allOf, flag, integer, text } from "./fields";
import { readListing } from "./read";
import { dag } from "./schema/airflow";

const PAGE_SIZE = 100;

/** By id, with those whose file is gone, since their runs remain. */
export function listDags({ dag_has, dag_after }: DagListRequest): Promise<DagList> {
  return readListing(
    async (db) => {
      const found = await db.select(
        { dagId: text(dag.dagId), isPaused: flag(dag.isPaused), isStale: flag(db.layout.dagIsStale) },
        sql`from ${dag} where ${allOf(
          dag_has !== undefined && db.dialect.nameHas(dag.dagId, dag_has),
          dag_after !== undefined && gt(dag.dagId, dag_after),
        )} order by ${dag.dagId} limit ${integer(PAGE_SIZE + 1)}`,
      );
      const rows = found.slice(0, PAGE_SIZE);
      return { rows, next: found.length > PAGE_SIZE ? (rows.at(-1)?.dagId ?? null) : null };
    },
    ({ rows }) => rows,
  );
}
