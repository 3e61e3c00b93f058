import { getTableName, type SQL, sql } from "drizzle-orm";
import type { Engine } from "@/lib/engine";
import { commaList, num } from "../fields";
import type { Db } from "../read";
import { DISK_BYTES } from "./facts";
import type { Group } from "./tally";

const STANDARD_ERRORS = 3;
/** Postgres compresses large values. They are taken to shrink twice as much as any in the sample, and at least this much. */
const LEAST_SHRINKING = 10;

/** The room that holds the large values. Only Postgres keeps them apart from the rest. */
const ROOM: Record<Engine, (tables: string[]) => SQL> = {
  postgres: (tables) =>
    sql`(select sum(pg_relation_size(reltoastrelid)) from pg_catalog.pg_class
      where oid in (${commaList(tables.map((table) => sql`to_regclass(${table})`))}))`,
  mysql: DISK_BYTES.mysql,
  sqlite: () => sql`(select page_count * page_size from pragma_page_count(), pragma_page_size())`,
};

/**
 * What the serialized total lies between. A sample easily misses the few large values that weigh most, so the upper
 * end also allows for all that would fit in the room they have.
 */
export async function bytesRange(
  db: Db,
  estimate: number,
  sampled: { group: Group; weight: number }[],
): Promise<[number, number] | undefined> {
  if (!db.seesEverything) return undefined;
  // A DAG's day is the smallest part of the sample that holds whole runs.
  const days = sampled.filter(({ group }) => group.day !== null);
  const sum = (part: (one: (typeof days)[number]) => number) => days.reduce((sum, one) => sum + part(one), 0);
  const margin = STANDARD_ERRORS * Math.sqrt(sum(({ group, weight }) => (group.bytes * weight) ** 2));
  const withoutLarge = sum(({ group, weight }) => (group.large > 0 ? 0 : group.bytes * weight));
  const smallMargin =
    STANDARD_ERRORS *
    Math.sqrt(sum(({ group, weight }) => (group.large > 0 ? 0 : group.bytes * weight) ** 2));
  const least = Math.max(
    estimate - margin,
    withoutLarge - smallMargin,
    sum(({ group }) => group.bytes),
  );

  const { engine } = db.dialect;
  const tables = db.layout.xcomSources.map((source) => getTableName(source.value.table));
  const [{ room } = { room: 0 }] = await db.select({ room: num(ROOM[engine](tables)) }, sql``);
  const shrinking = days.reduce(
    (most, { group }) => Math.max(most, (2 * group.bytes) / Math.max(group.storedBytes, 1)),
    LEAST_SHRINKING,
  );
  const most = engine === "postgres" ? withoutLarge + smallMargin + room * shrinking : room;
  return [Math.floor(Math.min(least, estimate)), Math.ceil(Math.max(most, estimate + smallMargin))];
}
