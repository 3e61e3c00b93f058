import { sql } from "drizzle-orm";
import type { RunListRequest } from "@/features/run/request";
import { MAX_COUNTED_XCOMS, type RunList } from "@/features/run/types";
import { exactly, NO_FILTER } from "@/lib/airflow/filter";
import { allOf, integer, integerList, num } from "../fields";
import { readListing } from "../read";
import { dagRun } from "../schema/airflow";
import { inOrder } from "../xcoms/conditions";
import { nextRuns } from "../xcoms/next-runs";
import { runFacts } from "./facts";

/** Newest first, whether or not they hold XComs. */
export function listRuns({ dag, dag_has, state, cursor, limit }: RunListRequest): Promise<RunList> {
  const names = dag ? exactly(dag) : { ...exactly(), has: dag_has ? [dag_has] : [] };
  return readListing(
    async (db): Promise<RunList> => {
      const found = await nextRuns(
        db,
        { filter: { ...NO_FILTER, dag: names }, state, beyond: cursor },
        limit + 1,
      );
      const ids = found.slice(0, limit);
      if (ids.length === 0) return { rows: [], next: null };
      const counts = db.layout.xcomSources.map(
        (source) => sql`(select count(*) from (select 1 from ${inOrder(db, ...source.tables)}
        where ${allOf(source.inRun, source.joined, source.ofCurrentTry)} limit ${integer(MAX_COUNTED_XCOMS + 1)}) counted)`,
      );
      const rows = await db.select(
        { ...runFacts(db), xcoms: num(sql.join(counts, sql` + `)) },
        sql`from ${dagRun} where ${dagRun.id} in (${integerList(ids)}) order by ${dagRun.id} desc`,
      );
      return { rows, next: found.length > ids.length ? (ids.at(-1) ?? null) : null };
    },
    ({ rows }) => rows,
  );
}
