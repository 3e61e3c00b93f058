import type { TriggerRequest } from "@/lib/airflow/control";

const MINUTE = 60_000;
const PRICE_INTERVAL = 10 * MINUTE;
const PRICES_PER_DAY = 144;
const OPENING_PRICE = 67_000;

export type PastRun = TriggerRequest & { logicalDate: string };

/** Minutes ago, DAG and conf. The newest come first in the grid, so they are the best first look. */
const EXAMPLE_RUNS: [number, string, string?][] = [
  [1300, "01_xcoms", '{"name": "Airflow"}'],
  [1300, "pull_options"],
  [1250, "dag_xcom", '{"readings": [24, 25, 25, 26]}'],
  [1100, "02_xcom", '{"value": "first-load"}'],
  [900, "fan_out", '{"readings": [34, 38, -999, 36]}'],
  [800, "value_types", '{"text": "こんにちは"}'],
  [700, "payload_sizes", '{"records": 500}'],
  [400, "pull_options", '{"brand": "Mango"}'],
  [200, "dag_xcom", '{"readings": [27.5, 29, 30.5]}'],
  [9, "dag_xcom", '{"readings": []}'],
  [8, "01_xcoms"],
  [7, "pull_options"],
  [6, "02_xcom"],
  [5, "payload_sizes"],
  [4, "fan_out"],
  [3, "value_types"],
  [2, "dag_xcom"],
];

/** A sample curve: two slow waves and a ripple. */
function sampleQuote(step: number): string {
  const usd =
    OPENING_PRICE + 900 * Math.sin(step / 23) + 350 * Math.sin(step / 7) + 80 * Math.sin(step * 1.7);
  return `{"usd": ${usd.toFixed(2)}, "change": ${((usd / OPENING_PRICE - 1) * 100).toFixed(2)}}`;
}

const DAY = 1440 * MINUTE;
const DAYS_OF_ORDERS = 63;

/** Two months, in which the source goes wrong now and then, the price is raised, and the last run fails. */
function ordersConf(daysAgo: number, weekday: number): string {
  const isStaleWeek = weekday >= 2 && weekday <= 5 && Math.floor((daysAgo + weekday) / 7) === 4;
  const incident = isStaleWeek
    ? "stale source"
    : { 40: "short file", 9: "partial export", 0: "renamed field" }[daysAgo];
  return JSON.stringify({ incident, price: daysAgo <= 16 ? 65 : undefined });
}

/** The runs that the demo opens with, oldest first. */
export function openingHistory(now: number): PastRun[] {
  const at = (time: number, dagId: string, conf: string) => ({
    dagId,
    conf,
    logicalDate: new Date(time).toISOString(),
  });
  const lastPrice = now - (now % PRICE_INTERVAL) - PRICE_INTERVAL;
  const prices = Array.from({ length: PRICES_PER_DAY }, (_, step) =>
    at(lastPrice - (PRICES_PER_DAY - 1 - step) * PRICE_INTERVAL, "price_tracking", sampleQuote(step)),
  );
  const examples = EXAMPLE_RUNS.map(([minutesAgo, dagId, conf = "{}"]) =>
    at(now - (now % MINUTE) - minutesAgo * MINUTE, dagId, conf),
  );
  const lastOrders = now - (now % DAY);
  const orders = Array.from({ length: DAYS_OF_ORDERS }, (_, daysAgo) => {
    const time = lastOrders - daysAgo * DAY;
    return at(time, "daily_orders", ordersConf(daysAgo, new Date(time).getUTCDay()));
  });
  return [...prices, ...examples, ...orders].sort((a, b) => a.logicalDate.localeCompare(b.logicalDate));
}
