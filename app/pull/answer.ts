import { setTimeout } from "node:timers/promises";
import { inferredVersion } from "@/db/about";
import type { AirflowVersion, Caller, PullAnswer } from "@/features/pull/answer";
import { pullFacts } from "@/features/pull/facts";
import { callOf, type PullQuery } from "@/features/pull/request";
import { testPull } from "@/features/pull/test-pull";
import { getConfig } from "@/lib/settings";
import { airflowClient } from "@/rest/client";

/** An API that is down must not hold up an answer that the database can give. */
const PATIENCE_MS = 2000;

async function connectedVersion(): Promise<AirflowVersion> {
  const { demo, airflow } = getConfig();
  if (demo) {
    const { demoControl } = await import("@/demo/control");
    return { number: await demoControl.version(), source: "demo" };
  }
  const asked =
    airflow &&
    airflowClient(airflow)
      .api()
      .catch(() => undefined);
  const api = await Promise.race([asked, setTimeout(PATIENCE_MS, undefined, { ref: false })]);
  return api ? { number: api.version, source: "api" } : inferredVersion();
}

export async function answerPull(caller: Caller, query: PullQuery): Promise<PullAnswer> {
  const call = callOf(query, caller.mapIndex);
  // A version that stops short means the newest of its line.
  const chosen = query.airflow && [...query.airflow.split("."), "99", "99"].slice(0, 3).join(".");
  const version: AirflowVersion = chosen
    ? { number: chosen, range: query.airflow, source: "chosen" }
    : await connectedVersion();
  return testPull(version, caller, call, pullFacts(caller));
}
