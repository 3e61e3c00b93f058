import { sql } from "drizzle-orm";
import { num } from "../fields";
import { read } from "../read";
import { dag } from "../schema/airflow";

/** As many as Airflow's API lists to someone who may read them all. */
export function countDags(): Promise<number> {
  return read(async (db) => {
    const listed = db.layout.name === "2.x" ? sql`where not ${dag}.is_subdag` : sql``;
    const [row] = await db.select({ count: num(sql`count(*)`) }, sql`from ${dag} ${listed}`);
    return row?.count ?? Infinity;
  });
}
