import { sql } from "drizzle-orm";
import { AppError } from "@/lib/errors";
import type { Dialect } from "../dialects/dialect";
import type { Connection } from "../drivers/driver";
import { xcomV1 } from "../schema/airflow34";
import type { Catalog, Layout, LayoutName } from "./layout";
import { airflow34Layout } from "./per-attempt";
import { airflow2Layout, airflow3Layout } from "./single-table";

const XCOM = ["dag_run_id", "dag_id", "run_id", "task_id", "map_index", "key", "value", "timestamp"];
const RUN_3 = ["logical_date", "run_after", "triggered_by", "created_dag_version_id"];

/** The columns by which each layout is known, newest first. */
const SIGNATURES: [LayoutName, Record<string, string[]>][] = [
  [
    "3.4",
    {
      xcom_v2: ["task_instance_id", "key", "value", "timestamp"],
      xcom_v1: XCOM,
      legacy_task_data_owner: ["task_instance_id", "map_index"],
      task_instance: ["id", "region_id", "region_index", "working_set"],
      dynamic_region: ["node_id", "parent_region_index"],
      dag_run: RUN_3,
    },
  ],
  [
    "3.0-3.3",
    {
      xcom: XCOM,
      dag_run: RUN_3,
      task_instance: ["map_index", "dag_version_id"],
      task_instance_history: ["try_number", "dag_version_id"],
    },
  ],
  ["2.x", { xcom: XCOM, dag_run: ["execution_date", "log_template_id"], task_instance: ["map_index"] }],
];

/** A successor that is not known would hold rows that the product does not show. */
const UNKNOWN_SUCCESSOR = "xcom_v3";
const TABLES = [...new Set(SIGNATURES.flatMap(([, tables]) => Object.keys(tables))), UNKNOWN_SUCCESSOR];

function refuse(catalog: Catalog): never {
  if (catalog.size === 0) {
    throw new AppError(
      "not_airflow",
      "This database holds none of Airflow's tables. Check the database's name; if the tables are in another schema, pass --database-schema and grant the user USAGE on it; on a new Airflow, run `airflow db migrate`.",
      503,
    );
  }
  throw new AppError(
    "unknown_layout",
    `The tables here (${[...catalog.keys()].sort().join(", ")}) do not have the layout of any Airflow from 2.7 to 3.4. If Airflow is being upgraded, try again when its migration has finished.`,
    503,
  );
}

function recogniseLayout(catalog: Catalog): LayoutName {
  const [name] =
    SIGNATURES.find(([, tables]) =>
      Object.entries(tables).every(([table, columns]) =>
        columns.every((column) => catalog.get(table)?.has(column)),
      ),
    ) ?? refuse(catalog);
  const valueType = catalog.get(name === "3.4" ? "xcom_v2" : "xcom")?.get("value") ?? "";
  const typeFits = (name === "2.x" ? /bytea|blob/i : /json/i).test(valueType);
  const hasSuccessor = catalog.has(name === "3.4" ? UNKNOWN_SUCCESSOR : "xcom_v2");
  return typeFits && !hasSuccessor ? name : refuse(catalog);
}

export async function detectLayout(connection: Connection, dialect: Dialect): Promise<Layout> {
  const catalog: Catalog = new Map();
  for (const row of await connection.rows(dialect.columnsOf(TABLES))) {
    const [table = "", column = "", type = ""] = row.map(String);
    catalog.getOrInsert(table, new Map()).set(column, type);
  }
  const hasMapNames = catalog.get("task_instance")?.has("rendered_map_index") ?? false;
  switch (recogniseLayout(catalog)) {
    case "2.x":
      return airflow2Layout(catalog.has("task_instance_history"), hasMapNames);
    case "3.0-3.3":
      return airflow3Layout(catalog.get("xcom")?.has("dag_result") ?? false, hasMapNames);
    case "3.4":
      return airflow34Layout((await connection.rows(sql`select 1 from ${xcomV1} limit 1`)).length > 0);
  }
}
