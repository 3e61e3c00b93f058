import { UNMAPPED } from "../xcom";
import { type AirflowClient, type ApiRequest, runPath } from "./client";
import type { XcomAddress, XcomRefusals, XcomWriter } from "./control";
import { isBefore } from "./version";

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

export function restXcoms(client: AirflowClient): XcomWriter {
  const send = async (request: ApiRequest) => {
    await (await client.request(() => request)).body?.cancel();
  };
  return {
    refusals: async () => restRefusals((await client.api()).version),
    add: (at, json) =>
      send({ method: "POST", path: entries(at), body: body({ key: at.key, ...place(at) }, json) }),
    edit: (at, json) =>
      send({ method: "PATCH", path: [...entries(at), at.key], body: body(place(at), json) }),
    delete: (at) =>
      send({
        method: "DELETE",
        path: [...entries(at), at.key],
        query: Object.fromEntries(Object.entries(place(at)).map(([name, value]) => [name, String(value)])),
      }),
  };
}
