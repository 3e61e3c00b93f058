import { sql } from "drizzle-orm";
import type { NameField, XcomFilter } from "@/lib/airflow/filter";
import type { Suggestions } from "@/lib/airflow/models";
import type { NamesQuery } from "@/lib/source";
import { num, text } from "../fields";
import type { XcomSource } from "../layouts/layout";
import type { Db } from "../read";
import { itemsInRuns } from "./conditions";
import { walkRuns } from "./walk-runs";

const ROWS_PER_STEP = 1000;
const BUDGET_MS = 1500;
const BUDGET_WITH_NAMES_MS = 40;

const columnOf = (field: NameField) => (source: XcomSource) =>
  ({ dag: source.dagId, run: source.runId, task: source.taskId, key: source.key })[field];

async function namesInRuns(db: Db, filter: XcomFilter, field: NameField, runPks: number[]) {
  const items = itemsInRuns(
    db,
    filter,
    runPks,
    (source) => ({ item: columnOf(field)(source) }),
    ROWS_PER_STEP,
  );
  const rows = await db.select(
    { name: text(sql`item`), rows: num(sql`count(*)`) },
    sql`from ${items} named group by item`,
  );
  return {
    names: rows.map((row) => row.name),
    cutShort: rows.reduce((sum, row) => sum + row.rows, 0) >= ROWS_PER_STEP,
  };
}

export async function findNames(
  db: Db,
  { filter: others, field, typed, wanted, quick }: NamesQuery,
): Promise<Suggestions> {
  const started = performance.now();
  const found: string[] = [];
  // Each find is excluded and the walk begun again, which turns the search for the rest into one for rare names.
  restart: for (let beyond: number | undefined; ;) {
    const filter = { ...others, [field]: { is: [], has: typed ? [typed] : [], not: [...found] } };
    for await (const { runPks, last } of walkRuns(db, {
      filter,
      beyond,
      hurried: found.length > 0,
      firstBatch: field === "run" ? 24 : 48,
    })) {
      const { names, cutShort } = await namesInRuns(db, filter, field, runPks);
      found.push(...names);
      if (last && !cutShort) break;
      const late = performance.now() - started > (found.length > 0 ? BUDGET_WITH_NAMES_MS : BUDGET_MS);
      if (quick || late || found.length >= wanted) return { names: found, complete: false };
      if (!cutShort) beyond = runPks.at(-1);
      if (names.length > 0) continue restart;
    }
    return { names: found, complete: true };
  }
}
