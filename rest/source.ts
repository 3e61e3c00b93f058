import { rememberedFor } from "@/lib/remembered";
import type { Source } from "@/lib/source";
import type { Viewer } from "@/lib/viewer";
import type { AirflowClient } from "./client";
import { Calls, PAGE_SIZE } from "./reads/calls";
import { chooseXcoms, keysIn } from "./reads/choose";
import { codeOf } from "./reads/code";
import { definitionOf, listDags, paramsOf } from "./reads/dags";
import { entryListing } from "./reads/entries";
import { listTasks, loopsOf } from "./reads/instances";
import { renderedFieldsOf, triesOf, writeTarget } from "./reads/one-task";
import { assetEventsOf, triggersAround } from "./reads/related";
import { readByIds, rowById } from "./reads/rows";
import { unseenValues } from "./reads/run-values";
import { confOf, listRuns, runsByDue } from "./reads/runs";
import { reachedAt, scanRuns } from "./reads/scan";
import { taskSummaries } from "./reads/summaries";
import { streamValue } from "./reads/value";

/** Reads Airflow through its REST API alone, as it goes, with the rights of the client's credentials. */
export function restSource(
  client: AirflowClient,
  viewer: Viewer,
  sensitiveNames: string[],
  signal?: AbortSignal,
): Source {
  const calls = new Calls(client, viewer, sensitiveNames, signal);
  const source: Source = {
    name: "API",
    rights: client.id,
    about: async () => ({
      major: (await calls.since("3")) ? 3 : 2,
      // The API does not tell, and every managed Airflow has this one. An edit is read back in any case.
      engine: "postgres",
      hasLoops: await calls.since("3.4"),
      earlierTries: "none",
    }),
    async version() {
      const { version } = await client.api();
      return { number: version, range: version };
    },
    async status() {
      // With sign-in the server has no credentials to try, and a gateway's refusal shows that it is up.
      if (!client.access.forOthers) await listDags(calls, { limit: 1 });
      else
        await client
          .discover()
          .catch((error) => error.code === "airflow_credentials" || Promise.reject(error));
      const detail = "XComs are read through it. Storage and earlier tries' XComs need --database-url.";
      return [{ subject: source.name, detail }];
    },
    unrestricted: () => source,

    dags: (query) => listDags(calls, query),
    definition: ({ dagId, runId }) =>
      rememberedFor(calls, ["definition", dagId, runId], async () =>
        definitionOf(calls, dagId, runId === undefined ? new Map() : await loopsOf(calls, { dagId, runId })),
      ),
    code: (run) => codeOf(calls, run),
    params: (dagId) => paramsOf(calls, dagId),

    async runs(query) {
      const { rows, next } = await listRuns(calls, query);
      // A count is a call, so only a run that is asked for by itself gets one.
      const [run] = rows;
      if (!run || query.runId === undefined || query.countUpTo === undefined) return { rows, next };
      return { rows: [{ ...run, xcoms: (await entryListing(calls, run).page(0, 1)).total }], next };
    },
    runsByDue: (query) => runsByDue(calls, query),
    conf: (run) => confOf(calls, run),

    assetEvents: (run, which) => assetEventsOf(calls, run, which),
    triggersAround: (run) => triggersAround(calls, run),
    tasks: (run, query) => listTasks(calls, run, query),
    taskSummaries: (run) => taskSummaries(calls, run),
    async states(dagId, runIds, taskId) {
      const inRun = async (runId: string) =>
        (await listTasks(calls, { dagId, runId }, { taskId, limit: PAGE_SIZE })).map(({ state }) => ({
          runId,
          state,
        }));
      return (await Promise.all(runIds.map(inRun))).flat();
    },
    tries: (task, attemptId) => triesOf(calls, task, attemptId),
    renderedFields: (task) => renderedFieldsOf(calls, task),

    scan: (scan) => scanRuns(calls, scan),
    reached: async (place) => reachedAt(place),
    xcoms: (choice) => chooseXcoms(calls, choice),
    keys: (run, only) => keysIn(calls, run, only),
    xcom: (id) => rowById(calls, id),
    described: (ids) => readByIds(calls, ids),
    value: (id) => streamValue(calls, id),
    unseenValues: (run, seen) => unseenValues(calls, run, seen),
    writeTarget: (wanted) => writeTarget(calls, wanted),

    fast: {},
  };
  return source;
}
