import { createHash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { getTableName, sql } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import { NO_FILTER, namedDags, type XcomFilter } from "@/lib/airflow/filter";
import type { XcomCount } from "@/lib/airflow/models";
import { rememberedFor } from "@/lib/remembered";
import { num } from "../fields";
import type { Db, Reader } from "../read";
import { itemsInRuns } from "./conditions";
import { walkRuns } from "./walk-runs";

const EXACT_UP_TO = 10_000;
const BUDGET_MS = 500;
/** A count that passed the limit cost the most, and stays true unless XComs are deleted. */
const LARGE_COUNTS = { max: 1000, ttl: 30_000 };

/** Zero when unknown, as it is to someone who may not read them all. */
export async function estimatedXcoms(db: Db): Promise<number> {
  if (!db.seesEverything) return 0;
  const tables = db.layout.xcomSources.map((source) => getTableName(source.value.table));
  const estimates = tables.map((table) => sql`coalesce(${db.dialect.estimatedRows(table)}, 0)`);
  const [row] = await db.select({ total: num(sql.join(estimates, sql` + `)) }, sql``);
  return Math.round(row?.total ?? 0);
}

/** Exact while that is cheap. Beyond that the whole table is estimated, and a filter gets a lower bound. */
async function countXcoms(db: Db, filter: XcomFilter): Promise<XcomCount> {
  const estimate = isDeepStrictEqual(filter, NO_FILTER) ? await estimatedXcoms(db) : 0;
  if (estimate > 2 * EXACT_UP_TO) return { count: estimate, accuracy: "estimate" };
  const deadline = performance.now() + BUDGET_MS;
  let count = 0;
  for await (const { runPks, last } of walkRuns(db, { filter, firstBatch: 256 })) {
    const items = itemsInRuns(db, filter, runPks, () => ({ item: sql`1` }), EXACT_UP_TO + 1 - count);
    const [batch] = await db.select({ count: num(sql`count(*)`) }, sql`from ${items} counted`);
    count += batch?.count ?? 0;
    if (count > EXACT_UP_TO) return { count: EXACT_UP_TO, accuracy: "at_least" };
    if (!last && performance.now() > deadline) return { count, accuracy: "at_least" };
  }
  return { count, accuracy: db.mayHideMore && !namedDags(filter) ? "at_least" : "exact" };
}

export async function countOrRecall(reader: Reader, filter: XcomFilter): Promise<XcomCount> {
  // A count is not worth asking Airflow about every DAG.
  const count = () => reader.read(namedDags(filter) ?? [], (db) => countXcoms(db, filter));
  if (!(await reader.seesEverything())) return count();
  const large = rememberedFor(reader.database, "counts", () => new LRUCache<string, XcomCount>(LARGE_COUNTS));
  const name = createHash("sha256").update(JSON.stringify(filter)).digest("base64");
  const known = large.get(name);
  if (known) return known;
  const counted = await count();
  if (counted.accuracy === "at_least" && counted.count === EXACT_UP_TO) large.set(name, counted);
  return counted;
}
