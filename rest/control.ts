import type { AirflowControl, TriggerRequest } from "@/lib/airflow/control";
import { isAppError } from "@/lib/errors";
import { checkAirflow } from "./check";
import { type AirflowApi, type AirflowClient, type ApiRequest, runPath } from "./client";
import { jsonBody, notTheApi } from "./http";
import { fetchRemoteLog } from "./kept-logs";
import { requireSameRun } from "./same-airflow";
import { restXcoms } from "./xcom-writer";

export function restControl(client: AirflowClient): AirflowControl {
  const call = async (build: (api: AirflowApi) => ApiRequest) => {
    const response = await client.request(build);
    const body = await jsonBody(response);
    if (!body) throw notTheApi(response.url);
    return body;
  };
  return {
    version: async () => (await client.api()).version,
    xcoms: restXcoms(client),
    check: () => checkAirflow(client),
    log: (request, signal) => fetchRemoteLog(client, request, signal),
    requireRun: (run) => requireSameRun(client, run),

    async trigger(request) {
      const { dagId } = request;
      const run = await call((api) => ({
        method: "POST",
        needs: "Triggering needs edit on the DAG and create on DAG Runs.",
        path: ["dags", dagId, "dagRuns"],
        body: triggerBody(request, api),
      }));
      return { dagId, runId: String(run.dag_run_id) };
    },

    async runExists(run) {
      try {
        await call(() => ({ path: runPath(run) }));
        return true;
      } catch (error) {
        if (isAppError(error) && error.status === 404) return false;
        throw error;
      }
    },

    async unpause(dagId) {
      await call(() => ({
        method: "PATCH",
        needs: "Unpausing needs edit on the DAG.",
        path: ["dags", dagId],
        query: { update_mask: "is_paused" },
        body: '{"is_paused":false}',
      }));
    },
  };
}

function triggerBody({ conf, runId, logicalDate }: TriggerRequest, { generation }: AirflowApi): string {
  // Being spliced in, the conf must be one whole JSON value.
  JSON.parse(conf);
  // v2 requires the logical date, even as null; v1 refuses null.
  const fields = { dag_run_id: runId, logical_date: logicalDate ?? (generation === 2 ? null : undefined) };
  const members = Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `"${name}":${JSON.stringify(value)}`);
  return `{${[...members, `"conf":${conf}`].join(",")}}`;
}
