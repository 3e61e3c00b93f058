import { integer, pgTable, text } from "drizzle-orm/pg-core";
import { identifier, instant, jsonText } from "./columns";

/** Airflow 2 calls an asset a dataset. */
function assetTables(noun: "asset" | "dataset") {
  return {
    asset: pgTable(noun, { id: integer("id"), uri: text("uri") }),
    event: pgTable(`${noun}_event`, {
      id: integer("id"),
      assetId: integer(`${noun}_id`),
      extra: jsonText("extra"),
      dagId: identifier("source_dag_id"),
      runId: identifier("source_run_id"),
      taskId: identifier("source_task_id"),
      timestamp: instant("timestamp"),
    }),
    link: pgTable(`dagrun_${noun}_event`, { runPk: integer("dag_run_id"), eventId: integer("event_id") }),
  };
}

export const datasets = assetTables("dataset");
/** Each by its own name, which is how the demo's tables are generated. */
export const { asset, event, link } = assetTables("asset");
