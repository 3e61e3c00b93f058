/**
 * Narrows a statement to what the viewer may read. Each table that it names is shadowed by a common table
 * expression of the same name, holding only the permitted rows, so no query has to remember a condition.
 */

import {
  Column,
  getTableName,
  inArray,
  is,
  Name,
  SQL,
  type SQLChunk,
  StringChunk,
  sql,
  Table,
} from "drizzle-orm";
import type { Engine } from "@/lib/engine";
import type { Scope } from "@/lib/viewer";
import { commaList } from "./fields";

interface Rule {
  /** `everything` has permissions of its own, and is shown here only to those who may read all. */
  dags: "dags" | "xcoms" | "everything";
  /** The table has no `dag_id`, and belongs to the DAG of its task instance. */
  byAttempt?: true;
}

/** Null marks what belongs to no DAG. Rules by attempt come first, so that they read the real `task_instance`. */
const RULES: Record<string, Rule | null> = {
  xcom_v2: { dags: "xcoms", byAttempt: true },
  rtif_v2: { dags: "dags", byAttempt: true },
  xcom: { dags: "xcoms" },
  xcom_v1: { dags: "xcoms" },
  dag: { dags: "dags" },
  dag_run: { dags: "dags" },
  dynamic_region: { dags: "dags" },
  legacy_task_data_owner: { dags: "dags" },
  rendered_task_instance_fields: { dags: "dags" },
  rtif_v1: { dags: "dags" },
  serialized_dag: { dags: "dags" },
  task_instance: { dags: "dags" },
  task_instance_history: { dags: "dags" },
  ...Object.fromEntries(
    [
      "dag_code",
      ...["asset", "dataset"].flatMap((noun) => [noun, `${noun}_event`, `dagrun_${noun}_event`]),
    ].map((name) => [name, { dags: "everything" } as const]),
  ),
  log_template: null,
  // An alias over the two tables of task instances.
  tries: null,
};

const MAX_INDEXED_DAGS = 16;

/** These describe a whole table, whatever shadows it. */
const STATISTICS = /\b(reltuples|pg_\w*(relation|table)_size|table_rows|data_length|rowid|tablesample)\b/i;

/** The statement's text without its parameters. */
function textOf(chunk: SQLChunk): string {
  if (Array.isArray(chunk)) return chunk.map(textOf).join(" ");
  if (is(chunk, SQL)) return textOf(chunk.queryChunks);
  if (is(chunk, StringChunk)) return chunk.value.join("");
  if (is(chunk, Column)) return textOf(chunk.table);
  if (!is(chunk, Table)) return is(chunk, Name) ? chunk.value : "";
  const name = getTableName(chunk);
  if (!(name in RULES)) throw new Error(`db/scope.ts has no rule for who may read the table ${name}.`);
  return name;
}

/** One parameter however long the list, where the engine limits their number. */
function among(engine: Engine, dagId: SQL, ids: readonly string[]): SQL {
  if (ids.length === 0) return sql`1 = 0`;
  if (engine === "mysql") return inArray(dagId, [...ids]);
  if (engine === "sqlite") return sql`${dagId} in (select value from json_each(${JSON.stringify(ids)}))`;
  const lines = ids.filter((id) => !id.includes("\n")).join("\n");
  const listed = sql`${dagId} = any(string_to_array(${lines}, chr(10)))`;
  // As an index condition, a long list would cost a descent per DAG at every lookup. This makes it a hashed filter.
  return ids.length > MAX_INDEXED_DAGS ? sql`(${listed}) is true` : listed;
}

function shadow(engine: Engine, table: string, { byAttempt }: Rule, ids: readonly string[]): SQL {
  // Without the schema, SQLite would take the name for the expression itself.
  const real = (name: string) => sql`${sql.raw(engine === "sqlite" ? "main." : "")}${sql.identifier(name)}`;
  // A scalar subquery stays a filter on the rows found, where a join would tempt the planner to start from it.
  const dagId = byAttempt
    ? sql`(select owner.dag_id from ${real("task_instance")} owner where owner.id = own.task_instance_id)`
    : sql`own.dag_id`;
  const inlined = sql.raw(engine === "mysql" ? "" : "not materialized");
  return sql`${sql.identifier(table)} as ${inlined} (select * from ${real(table)} own where ${among(engine, dagId, ids)})`;
}

export const hidesNothing = ({ dags, xcoms }: Scope) => dags === "all" && xcoms === "all";

export function withinScope(statement: SQL, scope: Scope, engine: Engine): SQL {
  const text = textOf(statement);
  if (hidesNothing(scope)) return statement;
  if (STATISTICS.test(text))
    throw new Error("Check `db.seesEverything` before asking for a table's statistics.");
  const words = new Set(text.toLowerCase().match(/\w+/g));
  const shadows = Object.entries(RULES).flatMap(([table, rule]) => {
    const ids = rule && words.has(table) ? { ...scope, everything: [] }[rule.dags] : "all";
    return rule && ids !== "all" ? [shadow(engine, table, rule, ids)] : [];
  });
  return shadows.length > 0 ? sql`with ${commaList(shadows)} ${statement}` : statement;
}
