import { argumentOrPull } from "./argument-or-pull";
import { dagXcom } from "./dag-xcom";
import { dailyOrders } from "./daily-orders";
import { fanOut } from "./fan-out";
import { payloadSizes } from "./payload-sizes";
import { priceTracking } from "./price-tracking";
import { pullOptions } from "./pull-options";
import type { DagTasks } from "./task";
import { valueTypes } from "./value-types";
import { waysToPush } from "./ways-to-push";

/** The twins of `examples/dags/*.py`, by DAG id. */
export const DAG_TASKS: Record<string, DagTasks> = {
  dag_xcom: dagXcom,
  "01_xcoms": waysToPush,
  "02_xcom": argumentOrPull,
  price_tracking: priceTracking,
  pull_options: pullOptions,
  payload_sizes: payloadSizes,
  value_types: valueTypes,
  fan_out: fanOut,
  daily_orders: dailyOrders,
};
