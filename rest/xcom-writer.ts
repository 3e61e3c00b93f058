import type { XcomAction, XcomAddress, XcomRefusals, XcomWriter } from "@/lib/airflow/control";
import { isBefore } from "@/lib/airflow/version";
import { UNMAPPED } from "@/lib/airflow/xcom";
import { type AirflowClient, type ApiRequest, runPath } from "./client";

export function restRefusals(version: string): XcomRefusals {
  if (isBefore(version, "3")) {
    const reason = `The REST API of Airflow ${version} has no way to change an XCom. Clear its task to push it again.`;
    return { write: reason, delete: reason };
  }
  return {
    write: isBefore(version, "3.2.2")
      ? `Airflow ${version} would store the value as a string of JSON, and the next task would receive that string. Airflow 3.2.2 stores it as it is.`
      : null,
    delete: isBefore(version, "3.2")
      ? `Airflow ${version} cannot delete an XCom. Its REST API can from 3.2 on.`
      : null,
  };
}

const entries = (at: XcomAddress) => [...runPath(at), "taskInstances", at.taskId, "xcomEntries"];

const place = ({ mapIndex, region }: XcomAddress): Record<string, string | number> =>
  region
    ? { map_index: UNMAPPED, region_id: region.id, region_index: region.index }
    : { map_index: mapIndex };

/** The value is spliced in as text, so that large integers and `1.0` arrive exact. */
const body = (fields: object, json: string) => `${JSON.stringify(fields).slice(0, -1)},"value":${json}}`;

const ACTIONS = {
  add: { method: "POST", needs: "Adding an XCom needs edit on the DAG and create on XComs." },
  edit: { method: "PATCH", needs: "Editing an XCom needs edit on the DAG and edit on XComs." },
  delete: { method: "DELETE", needs: "Deleting an XCom needs edit on the DAG and delete on XComs." },
} as const;

/** Airflow checks the permission first. This run id has a character that no run's may, so nothing can be changed. */
async function forbids(client: AirflowClient, action: XcomAction, dagId: string): Promise<string | null> {
  const nowhere = { dagId, runId: "permission check", taskId: "none", mapIndex: UNMAPPED, key: "none" };
  const { method, needs } = ACTIONS[action];
  const path = [...entries(nowhere), ...(action === "add" ? [] : [nowhere.key])];
  const response = await client.ask({ method, path, body: action === "delete" ? undefined : "{}" });
  await response.body?.cancel();
  return response.status === 403 ? `Airflow does not let this account do that. ${needs}` : null;
}

export function restXcoms(client: AirflowClient): XcomWriter {
  const send = async (request: ApiRequest) => {
    await (await client.request(() => request)).body?.cancel();
  };
  return {
    refusals: async () => restRefusals((await client.api()).version),
    forbids: (action, dagId) => forbids(client, action, dagId),

    add: (at, json) =>
      send({ ...ACTIONS.add, path: entries(at), body: body({ key: at.key, ...place(at) }, json) }),
    edit: (at, json) =>
      send({ ...ACTIONS.edit, path: [...entries(at), at.key], body: body(place(at), json) }),
    delete: (at) =>
      send({
        ...ACTIONS.delete,
        path: [...entries(at), at.key],
        query: Object.fromEntries(Object.entries(place(at)).map(([name, value]) => [name, String(value)])),
      }),
  };
}
