import { type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { allOf, commaList, integer, integerList } from "../fields";
import type { Locator, XcomSource } from "../layouts/layout";
import type { Db } from "../read";
import { dagRun } from "../schema/airflow";
import { inOrder } from "./conditions";
import {
  chosen,
  directed,
  type FoundRow,
  gridOrder,
  orderInRun,
  positionColumns,
  selectRows,
  sourceLocator,
} from "./rows";

export interface RunSlice {
  runPks: number[];
  /** Must include `xcomMatches`, which holds the source's joins. */
  condition: (source: XcomSource) => SQL;
  /** Tested only on the rows within the limit. Those that fail come back marked. */
  sieve?: (source: XcomSource) => SQL;
  backward?: boolean;
  /** The run that was due last comes first, not the one that was made last. */
  byDue?: boolean;
  limit: number;
}

/** The first XComs of some runs, in the grid's order. */
export async function rowsInRuns(
  db: Db,
  { runPks, condition, sieve, backward = false, byDue = false, limit }: RunSlice,
): Promise<FoundRow[]> {
  if (runPks.length === 0) return [];
  const listed = sql`${dagRun.id} in (${integerList(runPks)})`;
  const first = sql`limit ${integer(limit)}`;
  const order = (at: Locator, due: SQLWrapper) =>
    sql`${byDue ? sql`${due} desc,` : sql``} ${gridOrder(db, at, backward)}`;
  const positions = (source: XcomSource) => {
    const select = sql`select ${positionColumns(db, source, byDue ? db.layout.run.runAfter : undefined)}`;
    const matches = allOf(source.inRun, condition(source));
    // To get tasks in order, a planner would otherwise read the index entries of all the DAG's runs.
    const taskId = source.indexedLikeXcom ? source.taskId : sql`coalesce(${source.taskId}, '')`;
    const at = { ...sourceLocator(source), taskId };
    if (!db.dialect.lateral) {
      return sql`${select} from ${inOrder(db, dagRun, ...source.tables)} where ${allOf(listed, matches)}
        order by ${order(at, db.layout.run.runAfter)} ${first}`;
    }
    // A limit per run keeps a run of 100,000 mapped XComs as cheap as any other.
    return sql`select chosen.* from ${dagRun}, lateral (
        ${select} from ${inOrder(db, ...source.tables)} where ${matches}
        order by ${commaList(directed(orderInRun(db, at), backward))} ${first}
      ) chosen where ${listed} order by ${order({ ...chosen, runPk: dagRun.id }, db.layout.run.runAfter)} ${first}`;
  };
  return selectRows(db, positions, order(chosen, chosen.sortValue), limit, sieve);
}
