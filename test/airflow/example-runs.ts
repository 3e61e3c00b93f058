import type { TriggerRequest } from "@/lib/airflow/control";

export type PlannedRun = TriggerRequest & { runId: string };

export function runAt(dagId: string, dayAndTime: string, conf = "{}"): PlannedRun {
  const logicalDate = `2026-11-${dayAndTime}:00+00:00`;
  return { dagId, runId: `manual__${logicalDate}`, logicalDate, conf };
}

/** The runs of the examples in every fixture. A batch ends before the next starts, as later ones pull from it. */
export const EXAMPLE_RUNS: PlannedRun[][] = [
  [
    runAt("fan_out", "01T00:00"),
    runAt("dag_xcom", "01T00:00"),
    runAt("01_xcoms", "01T00:00"),
    runAt("02_xcom", "01T00:00"),
    runAt("payload_sizes", "01T00:00"),
    runAt("value_types", "01T00:00"),
    runAt("price_tracking", "02T00:00"),
    runAt("price_tracking", "02T00:10", '{"usd": 67310.25, "change": 1.34}'),
    runAt("price_tracking", "02T00:20", '{"usd": 66980.0, "change": -0.4}'),
    runAt("daily_orders", "01T00:00"),
    runAt("daily_orders", "04T00:00", '{"incident": "renamed field"}'),
    // On Airflow 3 this run has no logical date.
    { dagId: "dag_xcom", runId: "empty_list", conf: '{"readings": []}' },
  ],
  [runAt("pull_options", "01T00:00")],
  // No run of 01_xcoms has this id, so from Airflow 3.3 the pull from that DAG finds nothing, unlike in the demo.
  [runAt("pull_options", "03T12:00", '{"brand": "Mango"}')],
];
