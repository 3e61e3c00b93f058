/** Airflow has no call that lists one's own permissions, so they are found by asking for things that cost it little. */

import pLimit from "p-limit";
import { AppError } from "@/lib/errors";
import type { DagSet, Scope } from "@/lib/viewer";
import type { AirflowClient, ApiRequest } from "../client";
import { CALLS_AT_ONCE, jsonBody, notTheApi, refusal } from "../http";

const UNUSED = "xcom_browser_permission_check";
const ANY_DAG = "~";
const PAGE_SIZE = 1000;

export const REFUSED = "sign_in_refused";
export const signInRefused = () =>
  new AppError(
    REFUSED,
    "Airflow refused this sign-in: the name, password or token is wrong or has expired, or the account may read no DAG.",
    401,
  );

/**
 * Airflow checks permissions before it looks a thing up, so its own "not found" is a yes.
 * That of a proxy or an unknown route is not, hence `missing`. Any unclear answer throws.
 */
async function allowed(client: AirflowClient, request: ApiRequest, missing?: RegExp): Promise<boolean> {
  const response = await client.ask(request);
  if (response.status === 401) throw signInRefused();
  if (response.status === 403) return response.arrayBuffer().then(() => false);
  if (response.ok) {
    if (await jsonBody(response)) return true;
    throw notTheApi(response.url);
  }
  const error = await refusal(response);
  if (error.code === "airflow_refused" && missing?.test(error.message)) return true;
  throw new AppError("permissions_unknown", `Your permissions could not be checked. ${error.message}`, 502);
}

const ofTasks = (dagId: string, runId: string) => ["dags", dagId, "dagRuns", runId, "taskInstances"];
const NO_DAG = /\bDAG\b.*not found/i;

const mayReadAnyDag = (client: AirflowClient) => allowed(client, { path: ["dags", UNUSED] }, NO_DAG);

const mayReadTasks = (client: AirflowClient, dagId: string) =>
  allowed(client, { path: ofTasks(dagId, "~"), query: { limit: "1", pool: UNUSED } }, NO_DAG);

const mayReadRuns = (client: AirflowClient, dagId: string) =>
  allowed(client, { path: ["dags", dagId, "dagRuns", UNUSED] }, /dag ?run.*not found|\bDAG\b.*not found/i);

const mayReadXcoms = (client: AirflowClient, dagId: string) =>
  allowed(
    client,
    { path: [...ofTasks(dagId, "~"), "~", "xcomEntries"], query: { limit: "1", xcom_key: UNUSED } },
    NO_DAG,
  );

export const mayReadLogs = (client: AirflowClient, dagId: string) =>
  allowed(
    client,
    { path: [...ofTasks(dagId, UNUSED), UNUSED, "logs", 1] },
    /(task ?instance|dag ?run).*not found|does not support read logs/i,
  );

async function dagPage(client: AirflowClient, offset: number, limit: number) {
  const { generation } = await client.api();
  const query = {
    [generation === 1 ? "only_active" : "exclude_stale"]: "false",
    order_by: "dag_id",
    limit: String(limit),
    offset: String(offset),
  };
  const response = await client.ask({ path: ["dags"], query });
  // Airflow 3 answers 403 both to a forged token and to an account without any DAG.
  if (response.status === 401 || response.status === 403) throw signInRefused();
  if (!response.ok) throw await refusal(response);
  const { dags, total_entries: total } = (await jsonBody(response)) ?? {};
  if (!Array.isArray(dags) || typeof total !== "number") throw notTheApi(response.url);
  return { ids: dags.map((dag) => String(dag.dag_id)), total };
}

async function listDags(client: AirflowClient): Promise<string[]> {
  // Airflow shortens a page to its own maximum, so the first one tells the size of the rest.
  const { ids, total } = await dagPage(client, 0, PAGE_SIZE);
  const size = ids.length;
  const offsets = Array.from({ length: size && Math.ceil(total / size) - 1 }, (_, at) => (at + 1) * size);
  const rest = await pLimit(CALLS_AT_ONCE).map(offsets, (offset) => dagPage(client, offset, size));
  return [...new Set([...ids, ...rest.flatMap((page) => page.ids)])];
}

/** Airflow 2 also lists the DAGs that may only be edited. This search is refused if it names one of those. */
async function withoutEditOnly(client: AirflowClient, ids: string[]): Promise<string[]> {
  if (ids.length === 0) return ids;
  const body = JSON.stringify({ dag_ids: ids, pool: [UNUSED] });
  if (await allowed(client, { method: "POST", path: [...ofTasks("~", "~"), "list"], body })) return ids;
  if (ids.length === 1) return [];
  const half = ids.length >> 1;
  return [
    ...(await withoutEditOnly(client, ids.slice(0, half))),
    ...(await withoutEditOnly(client, ids.slice(half))),
  ];
}

/**
 * An auth manager that has lost a token of its own, as Keycloak's does when that expires, refuses everything.
 * This throws then, so that such a refusal is not taken for a missing permission.
 */
export const confirmSignIn = (client: AirflowClient) => dagPage(client, 0, 1);

export interface Grant {
  runs: boolean;
  xcoms: boolean;
}

export async function grantOf(client: AirflowClient, dagId: string): Promise<Grant> {
  const runs = (await mayReadTasks(client, dagId)) && (await mayReadRuns(client, dagId));
  return { runs, xcoms: runs && (await mayReadXcoms(client, dagId)) };
}

export interface Site {
  /** Counts the DAGs in the database. Someone whom Airflow shows that many needs no list of them. */
  countDags?(): Promise<number>;
  /** Whether the auth manager gives one answer for the runs, or the XComs, of all the DAGs that someone may read. */
  decidesAtOnce(): Promise<boolean>;
}

export async function findScope(client: AirflowClient, site: Site): Promise<Scope> {
  const { generation } = await client.api();
  // Alone and first, so that a wrong password reaches Airflow once.
  const { total } = await confirmSignIn(client);
  const listsAll = async () => total >= ((await site.countDags?.()) ?? Infinity);
  if (!(await site.decidesAtOnce()))
    return { dags: [], xcoms: [], undecided: await listDags(client), everyDag: await listsAll() };
  const [anyDag, anyTasks, anyXcoms] = await Promise.all([
    mayReadAnyDag(client),
    mayReadTasks(client, ANY_DAG),
    mayReadXcoms(client, ANY_DAG),
  ]);
  const readable = async (): Promise<DagSet> => {
    if (!anyTasks) return [];
    // Without a database, Airflow itself holds each read to the person's DAGs.
    if (anyDag && (!site.countDags || (await listsAll()))) return "all";
    const listed = await listDags(client);
    return generation === 1 ? withoutEditOnly(client, listed) : listed;
  };
  const dags = await readable();
  return { dags, xcoms: anyXcoms ? dags : [], everyDag: dags === "all" };
}
