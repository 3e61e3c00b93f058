import type { Reference } from "../airflow/models";
import { RETURN_KEY } from "../airflow/xcom";
import type { ReadCall } from "./call";
import { findPullCalls } from "./call";
import { asList } from "./search";

/** What a call of `xcom_pull` in a DAG's task reads: one reference for each task that it names. */
export function referencesOfCall(
  { call, unread }: ReadCall,
  ownDagId: string,
  place: Pick<Reference, "via" | "field" | "line">,
): Reference[] {
  const isUnpacked = unread.has("*") || unread.has("**");
  const dagId = unread.has("dag_id") ? null : call.dagId && call.dagId !== ownDagId ? call.dagId : undefined;
  const key =
    unread.has("key") || (isUnpacked && !call.key) ? null : call.key === undefined ? RETURN_KEY : call.key;
  return (asList(call.taskIds) ?? [null]).map((taskId) => ({
    ...place,
    taskId,
    key,
    elsewhere: dagId !== undefined || !!call.runId || unread.has("run_id"),
    ...(dagId !== undefined && { dagId }),
    // A default is code, which may hold a secret.
    ...(unread.size === 0 ? { call: { ...call, fallback: undefined } } : { isComputed: true }),
  }));
}

/** Outside Jinja's brackets, a call is only text. */
export const pullsInTemplate = (text: string) => (/\{[{%]/.test(text) ? findPullCalls(text) : []);
