import { sql } from "drizzle-orm";
import type { Suggestions } from "@/features/grid/page";
import { type NameField, namedDags, type XcomFilter } from "@/lib/airflow/filter";
import { naturalOrder } from "@/lib/text/natural-order";
import { num, text } from "../fields";
import type { XcomSource } from "../layouts/layout";
import { type Db, read, readListing } from "../read";
import { itemsInRuns } from "./conditions";
import { walkRuns } from "./walk-runs";

const WANTED = 20;
const ROWS_PER_STEP = 1000;
const BUDGET_MS = 1500;
const BUDGET_WITH_NAMES_MS = 40;

const columnOf = (field: NameField) => (source: XcomSource) =>
  ({ dag: source.dagId, run: source.runId, task: source.taskId, key: source.key })[field];

async function namesInRuns(db: Db, filter: XcomFilter, field: NameField, runPks: number[]) {
  const items = itemsInRuns(db, filter, runPks, columnOf(field), ROWS_PER_STEP);
  const rows = await db.select(
    { name: text(sql`item`), rows: num(sql`count(*)`) },
    sql`from ${items} named group by item`,
  );
  return {
    names: rows.map((row) => row.name),
    cutShort: rows.reduce((sum, row) => sum + row.rows, 0) >= ROWS_PER_STEP,
  };
}

/** Names that hold `typed` and have an XCom under the other filters, from the newest runs back. */
export function suggestNames(
  others: XcomFilter,
  field: NameField,
  typed: string,
  signal?: AbortSignal,
): Promise<Suggestions> {
  let started = 0;
  const found: string[] = [];
  const answer = (complete: boolean): Suggestions => {
    const sorted = found.sort(naturalOrder);
    // Run ids hold their dates, so the last is the newest.
    const names = field === "run" ? sorted.reverse() : sorted;
    const isTyped = (name: string) => Number(name.toLowerCase() === typed.toLowerCase());
    return {
      names: names.sort((a, b) => isTyped(b) - isTyped(a)).slice(0, WANTED),
      complete: complete && found.length <= WANTED,
    };
  };

  const walk = async (db: Db) => {
    // Waiting for Airflow's permission is not counted, and a refusal has the walk begun again.
    [started, found.length] = [performance.now(), 0];
    // Each find is excluded and the walk begun again, which turns the search for the rest into one for rare names.
    restart: for (let beyond: number | undefined; ; ) {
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
        if (late || found.length >= WANTED) return answer(false);
        if (!cutShort) beyond = runPks.at(-1);
        if (names.length > 0) continue restart;
      }
      return answer(true);
    }
  };
  if (field !== "dag") return read(walk, { signal, about: namedDags(others) });
  return readListing(walk, ({ names }) => names.map((dagId) => ({ dagId })), { signal });
}
