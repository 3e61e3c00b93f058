/** Fifty users at once, each asking for the next view as soon as the last has arrived. */
import { once, setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import postgres from "postgres";
import type { Rival } from "./airflow";
import { drain, duration, getJson, residentMegabytes, table, timed } from "./measure";
import { landmarks } from "./scenarios";
import type { Site } from "./site";

const USERS = 50;
const FEW_USERS = 2;
const SECONDS = 30;
/** What a browser opens to one host. */
const PARALLEL_REQUESTS = 6;

/** `view` reports each share of a grid that has arrived, so that a server which finishes none in time still gets its due. */
async function crowd(
  view: (n: number, signal: AbortSignal, arrived: (share: number) => void) => Promise<unknown>,
  users = USERS,
) {
  const signal = AbortSignal.timeout(SECONDS * 1000);
  setMaxListeners(0, signal);
  const times: number[] = [];
  let [started, errors, grids] = [0, 0, 0];
  const arrived = (share: number) => {
    grids += share;
  };
  const user = async () => {
    while (!signal.aborted) {
      await timed(() => view(started++, signal, arrived)).then(
        (ms) => times.push(ms),
        () => (errors += Number(!signal.aborted)),
      );
    }
  };
  // A request that is aborted in the middle of a compressed answer may never settle.
  await Promise.race([Promise.all(Array.from({ length: users }, user)), once(signal, "abort")]);
  const slow = times.sort((a, b) => a - b)[Math.floor(times.length * 0.95)];
  return [(grids / SECONDS).toFixed(1), slow ? duration(slow) : "none finished", errors];
}

function airflowView(rival: Rival, dags: string[]) {
  type Entry = { dag_id: string; run_id: string; task_id: string; key: string; map_index: number };
  return async (n: number, signal: AbortSignal, arrived: (share: number) => void) => {
    const init = { ...rival.signedIn, signal };
    const { xcom_entries: entries } = await getJson<{ xcom_entries: Entry[] }>(
      rival.listUrl({ dag_display_name_prefix_pattern: dags[n % dags.length] ?? "" }),
      init,
    );
    const share = 1 / entries.length;
    const lane = async () => {
      for (let entry = entries.pop(); entry; entry = entries.pop()) {
        const path = [
          "dags",
          entry.dag_id,
          "dagRuns",
          entry.run_id,
          "taskInstances",
          entry.task_id,
          "xcomEntries",
          entry.key,
        ];
        await drain(
          `${rival.url}/api/v2/${path.map(encodeURIComponent).join("/")}?map_index=${entry.map_index}&deserialize=true&stringify=false`,
          init,
        );
        arrived(share);
      }
    };
    await Promise.all(Array.from({ length: PARALLEL_REQUESTS }, lane));
  };
}

export async function benchCrowd(site: Site, rival: Rival): Promise<void> {
  const { largest, small, middle } = landmarks(site.plan);
  const dags = [largest.dagId, small.dagId, middle.dagId];
  const row = table(
    `${USERS} users for ${SECONDS} s, ${site.label} XComs`,
    "Server",
    "Grids a second",
    "95th percentile",
    "Errors",
    "Connections",
    "Memory halfway",
    "Peak memory",
  );
  const monitor = postgres(site.databaseUrl, { max: 1 });

  const ours = async (name: string, alongside: (signal: AbortSignal) => Promise<unknown>[]) => {
    const done = new AbortController();
    void Promise.allSettled(alongside(done.signal));
    const memory: number[] = [];
    let connections = 0;
    const watching = (async () => {
      for (; !done.signal.aborted; await sleep(250)) {
        memory.push(Math.round(residentMegabytes(site.product.child.pid)));
        const [open] = await monitor`select count(*)::int from pg_stat_activity
          where application_name = 'xcom-browser' and datname = current_database() and backend_type = 'client backend'`;
        connections = Math.max(connections, open?.count);
      }
    })();
    const result = await crowd(async (n, signal, arrived) => {
      const params = { dag: dags[n % dags.length] };
      await drain(site.url("/", params), { signal });
      await drain(site.url("/api/xcoms/count", params), { signal });
      arrived(1);
    });
    done.abort();
    await watching;
    row(name, ...result, connections, `${memory[memory.length >> 1]} MB`, `${Math.max(...memory)} MB`);
  };
  const keepSearching = async (signal: AbortSignal) => {
    for (let cursor: string | null = null; !signal.aborted;)
      cursor = (await site.list({ q: "absent", cursor })).next;
  };
  await ours("XCom Browser", () => []);
  await ours("XCom Browser, beside a search and an export", (signal) => [
    keepSearching(signal),
    drain(site.url("/api/xcoms/export"), { signal }),
  ]);
  await monitor.end();
  // Airflow can stall altogether under the whole crowd, so its best case is measured first.
  for (const users of [FEW_USERS, USERS]) {
    row(
      `Airflow ${rival.version}, ${users} users`,
      ...(await crowd(airflowView(rival, dags), users)),
      "",
      "",
      "",
    );
  }
}
