import { inArray, type SQL, sql } from "drizzle-orm";
import type { LargeValue } from "@/lib/airflow/storage";
import { LARGE_VALUE_BYTES } from "@/lib/text/format";
import { allOf, integer, integerList, namedColumns, nullable, num, text } from "../fields";
import type { XcomSource } from "../layouts/layout";
import type { Db } from "../read";
import { dagRun } from "../schema/airflow";
import { fromEachSource, inOrder } from "../xcoms/conditions";
import { chosen, positionColumns, selectRows } from "../xcoms/rows";
import type { Group } from "./tally";
import { LARGEST_LISTED } from "./tally";

/** A limit that is never reached. It keeps Postgres from trading the look-ups by run for a scan of the table. */
const FENCE = sql`limit 2147483647`;

/** `columns` of every XCom of some runs, those of earlier tries too, since they take up room. */
function everyXcom(db: Db, source: XcomSource, runs: SQL, columns: SQL, condition?: SQL): SQL {
  const matches = allOf(source.inRun, source.joined, condition);
  return db.dialect.lateral
    ? sql`select held.* from ${dagRun}, lateral (select ${columns} from ${inOrder(db, ...source.tables)} where ${matches} ${FENCE}) held where ${runs}`
    : sql`select ${columns} from ${inOrder(db, dagRun, ...source.tables)} where ${allOf(runs, matches)}`;
}

const among = (runPks: number[]) => sql`${dagRun.id} in (${integerList(runPks)})`;
const storedSize = (db: Db, { value }: XcomSource) => sql`coalesce(${db.values.storedSize(value)}, 0)`;

export type SizedGroup = Group & { mostBytes: number };

/** Unless `exact`, a value too large to serialize quickly counts with its stored size. */
function fullSize(db: Db, source: XcomSource, exact: boolean): SQL {
  const stored = storedSize(db, source);
  const length = sql`coalesce(length(${db.values.bytes(source.value)}), 0)`;
  if (db.values.storedSizeIsExact) return stored;
  return exact
    ? length
    : sql`case when ${stored} > ${integer(db.values.previewLimit)} then ${stored} else ${length} end`;
}

export function usageInRuns(db: Db, runPks: number[], exact: boolean): Promise<SizedGroup[]> {
  const sized = fromEachSource(db, (source) => {
    const columns = namedColumns({
      dag_id: source.dagId,
      task_id: source.taskId,
      xcom_key: source.key,
      pushed_on: sql`date(${source.timestamp})`,
      stored_size: storedSize(db, source),
      full_size: fullSize(db, source, exact),
    });
    return everyXcom(db, source, among(runPks), columns);
  });
  const sums = sql`count(*) as row_count, sum(full_size) as full_size, sum(stored_size) as stored_size,
    max(full_size) as most_bytes, sum(case when full_size > ${integer(LARGE_VALUE_BYTES)} then 1 else 0 end) as large_count`;
  return db.select(
    {
      dagId: text(sql`dag_id`),
      taskId: text(sql`task_id`),
      key: text(sql`xcom_key`),
      day: nullable(text(sql`pushed_on`)),
      rows: num(sql`row_count`),
      bytes: num(sql`full_size`),
      storedBytes: num(sql`stored_size`),
      mostBytes: num(sql`most_bytes`),
      large: num(sql`large_count`),
    },
    // Named twice, the rows are read once and kept.
    sql`from (with sized as (select * from ${sized} sources)
      select dag_id, task_id, xcom_key, null as pushed_on, ${sums} from sized group by dag_id, task_id, xcom_key
      union all
      select dag_id, '', '', pushed_on, ${sums} from sized group by dag_id, pushed_on) grouped`,
  );
}

/** The largest values of some runs, looked for only under the names that their groups point to. */
export async function largestInRuns(
  db: Db,
  runPks: number[],
  groups: SizedGroup[],
  above: number,
  exact: boolean,
): Promise<LargeValue[]> {
  const leads = groups
    .filter((group) => group.day === null && group.mostBytes > above)
    .sort((a, b) => b.mostBytes - a.mostBytes)
    .slice(0, LARGEST_LISTED);
  if (leads.length === 0) return [];
  const names = (part: "dagId" | "taskId" | "key") => [...new Set(leads.map((group) => group[part]))];
  const order = sql`${chosen.sortValue} desc`;
  const positions = (source: XcomSource) => {
    const size = fullSize(db, source, exact);
    const candidates = everyXcom(
      db,
      source,
      allOf(among(runPks), inArray(dagRun.dagId, names("dagId"))),
      positionColumns(db, source, size),
      allOf(
        inArray(source.taskId, names("taskId")),
        inArray(source.key, names("key")),
        sql`${size} > ${integer(above)}`,
      ),
    );
    return sql`select * from (${candidates}) chosen order by ${order} limit ${integer(LARGEST_LISTED)}`;
  };
  const found = await selectRows(db, positions, order, LARGEST_LISTED);
  return found.map(({ row, sortValue, storedSize }) => ({
    ...row,
    bytes: Number(sortValue),
    bytesEstimated: row.bytesEstimated && !exact,
    storedBytes: storedSize,
  }));
}
