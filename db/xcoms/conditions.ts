import { between, gte, inArray, lte, notInArray, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { type NameFilter, narrows, type Range, type XcomFilter } from "@/lib/airflow/filter";
import { INTERNAL_KEY_PREFIXES, INTERNAL_KEYS } from "@/lib/airflow/internal-keys";
import { allOf, anyOf, integer, integerList, namedColumns, timeParameter } from "../fields";
import type { XcomSource } from "../layouts/layout";
import type { Db } from "../read";
import { dagRun } from "../schema/airflow";

export function nameMatches(db: Db, column: SQLWrapper, filter: NameFilter): SQL | false {
  const { is, has, not } = filter;
  return (
    narrows(filter) &&
    allOf(
      is.length + has.length > 0 &&
        anyOf(is.length > 0 && inArray(column, is), ...has.map((part) => db.dialect.nameHas(column, part))),
      not.length > 0 && notInArray(column, not),
    )
  );
}

const within = (column: SQLWrapper, { from, to }: Range<string>) => [
  from !== undefined && gte(column, timeParameter(from)),
  to !== undefined && lte(column, timeParameter(to)),
];

/** The part of a filter that `dag_run` answers. */
export function runMatches(db: Db, filter: XcomFilter): SQL {
  return allOf(
    nameMatches(db, dagRun.dagId, filter.dag),
    nameMatches(db, dagRun.runId, filter.run),
    ...within(db.layout.run.logicalDate, filter.logical),
  );
}

const isTasksOwn = (key: SQLWrapper) =>
  allOf(
    notInArray(key, INTERNAL_KEYS),
    ...INTERNAL_KEY_PREFIXES.map((prefix) => sql`substr(${key}, 1, ${integer(prefix.length)}) <> ${prefix}`),
  );

/** The rest of it, together with the source's own joins. */
export function xcomMatches(db: Db, source: XcomSource, filter: XcomFilter): SQL {
  return allOf(
    source.joined,
    !filter.earlierTries && source.ofCurrentTry,
    nameMatches(db, source.taskId, filter.task),
    nameMatches(db, source.key, filter.key),
    filter.map.length > 0 &&
      anyOf(...filter.map.map(({ from, to }) => between(source.mapIndex, integer(from), integer(to)))),
    ...within(source.timestamp, filter.pushed),
    filter.hideInternal && isTasksOwn(source.key),
  );
}

/** The source's tables, read from the outside in. */
export const inOrder = (db: Db, ...tables: SQLWrapper[]) =>
  sql.join(tables, sql` ${db.dialect.orderedJoin} `);

/** The same query on each source, as one FROM item without an alias. */
export function fromEachSource(db: Db, query: (source: XcomSource) => SQL): SQL {
  const branches = db.layout.xcomSources.map((source) => sql`select * from (${query(source)}) branch`);
  return sql`(${sql.join(branches, sql` union all `)})`;
}

/** These columns of each matching XCom of some runs, up to a limit for each source. */
export function itemsInRuns(
  db: Db,
  filter: XcomFilter,
  runPks: number[],
  columns: (source: XcomSource) => Record<string, SQLWrapper>,
  limit: number,
  also?: (source: XcomSource) => SQL,
): SQL {
  const first = sql`limit ${integer(limit)}`;
  return fromEachSource(db, (source) => {
    const select = sql`select ${namedColumns(columns(source))}`;
    const listed = runPks.length > 0 ? sql`${dagRun.id} in (${integerList(runPks)})` : sql`1 = 0`;
    const matches = allOf(source.inRun, xcomMatches(db, source, filter), also?.(source));
    // The inner limit keeps Postgres from trading the look-ups by run for a scan of the table.
    return db.dialect.lateral
      ? sql`select items.* from ${dagRun}, lateral (${select} from ${inOrder(db, ...source.tables)} where ${matches} ${first}) items
          where ${listed} ${first}`
      : sql`${select} from ${inOrder(db, dagRun, ...source.tables)} where ${allOf(listed, matches)} ${first}`;
  });
}
