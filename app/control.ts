import type { AirflowControl } from "@/lib/airflow/control";
import { AppError, type Problem } from "@/lib/errors";
import { getConfig } from "@/lib/settings";
import { requireViewer } from "@/lib/viewer";
import { NO_AIRFLOW_URL } from "@/rest/check";
import { airflowClient } from "@/rest/client";
import { restControl } from "@/rest/control";

const READ_ONLY: Problem = {
  code: "read_only",
  message:
    "Triggering, unpausing and editing are switched off. Start XCom Browser without --read-only to use them.",
};

/** Why nothing can be triggered as configured, or null when it can. */
export function controlProblem(): Problem | null {
  const { readOnly, demo, airflow } = getConfig();
  if (readOnly) return READ_ONLY;
  return demo || airflow ? null : NO_AIRFLOW_URL;
}

export function requireControl(): void {
  const problem = controlProblem();
  if (problem) throw new AppError(problem.code, problem.message, 403);
}

export async function getControl(): Promise<AirflowControl> {
  requireControl();
  await requireViewer().scope([]);
  const { demo, airflow } = getConfig();
  if (airflow && !demo) return restControl(airflowClient(airflow));
  return (await import("@/demo/control")).demoControl;
}
