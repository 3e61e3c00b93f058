import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import type { NameFilter, Range } from "@/lib/airflow/filter";
import { exactly, isBounded, isWithin, namePasses } from "@/lib/airflow/filter";
import type { Run } from "@/lib/airflow/models";
import { confTooLarge, MAX_CONF_BYTES, noSuchRun } from "@/lib/airflow/run";
import type { RunRef } from "@/lib/airflow/xcom";
import { rememberedFor } from "@/lib/remembered";
import type { Due, DueQuery, RunQuery, Source } from "@/lib/source";
import { badCursor } from "@/lib/source";
import { compare } from "@/lib/text/compare";
import { fromToken, toToken } from "@/lib/text/token";
import { jsonText } from "@/lib/values/json-text";
import { runPath } from "../client";
import type { Listing } from "./calls";
import {
  asPattern,
  type Calls,
  entry,
  exact,
  instant,
  isAddressable,
  listOf,
  NO_ITEMS,
  orNull,
  PAGE_SIZE,
} from "./calls";
import { listDags } from "./dags";
import type { Listed, Mark } from "./walk";
import { firstItems, itemsIn, walk } from "./walk";

/** For a filter that Airflow cannot apply. The answer then has a cursor. */
const BUDGET_MS = 5000;
const MAX_TASKS_WITH_RUN_ID = 5000;

/** The API has no run numbers. This grows with the second in which a run was queued, and tells runs apart. */
const numberOf = (runId: string, queued: string) =>
  Math.floor(Date.parse(queued) / 1000) * 2 ** 20 +
  (createHash("sha1").update(runId).digest().readUInt32BE() >>> 12);

export const runEntry = entry({
  dag_id: z.string(),
  dag_run_id: z.string(),
  state: z.string(),
  run_type: z.string(),
  triggered_by: z.string().nullish(),
  external_trigger: z.boolean().nullish(),
  logical_date: orNull(instant),
  run_after: instant.optional(),
  queued_at: instant.nullish(),
  start_date: orNull(instant),
  end_date: orNull(instant),
  data_interval_start: orNull(instant),
  data_interval_end: orNull(instant),
  conf: exact,
  dag_versions: listOf(entry({ version_number: z.number() })).optional(),
}).transform((given) => {
  const runAfter = given.run_after ?? given.logical_date ?? "";
  const run: Run = {
    dagId: given.dag_id,
    runId: given.dag_run_id,
    runNumber: numberOf(given.dag_run_id, given.queued_at ?? runAfter),
    state: given.state,
    runType: given.run_type,
    isTest:
      given.triggered_by === "test" || (given.run_type === "manual" && given.external_trigger === false),
    logicalDate: given.logical_date,
    runAfter,
    startDate: given.start_date,
    endDate: given.end_date,
  };
  return {
    run,
    conf: given.conf,
    queuedAt: given.queued_at,
    mayBeTriggered: given.run_after ? given.triggered_by === "operator" : given.run_type === "manual",
    version: given.dag_versions?.map((one) => one.version_number).sort((a, b) => b - a)[0],
    intervalStart: given.data_interval_start,
    intervalEnd: given.data_interval_end,
  };
});

type RunEntry = z.output<typeof runEntry>;

/** The runs that a request has met lately, in lists too. */
const metBy = (calls: Calls) =>
  rememberedFor(calls, "runs", () => new LRUCache<string, Promise<RunEntry | undefined>>({ max: 500 }));

export function readRun(calls: Calls, ref: RunRef): Promise<RunEntry | undefined> {
  const read = async () =>
    isAddressable(ref.runId) && (await calls.mayRead("dags", ref.dagId))
      ? calls.get(runEntry, { path: runPath(ref) })
      : undefined;
  const run = metBy(calls).get(runName(ref)) ?? read();
  metBy(calls).set(runName(ref), run);
  return run;
}

export async function confOf(calls: Calls, ref: RunRef): Promise<Uint8Array> {
  const found = await readRun(calls, ref);
  if (!found) throw noSuchRun(ref);
  const bytes = Buffer.from(found.conf ? jsonText(found.conf) : "");
  if (bytes.length > MAX_CONF_BYTES) throw confTooLarge();
  return bytes;
}

export interface RunChoice {
  dag?: NameFilter;
  run?: NameFilter;
  state?: string;
  logical?: Range<string>;
  due?: Range<string>;
  /** The last first. */
  by?: "made" | "due" | "logical";
}

export function runPasses({ dag, run, state, logical = {} }: RunChoice, given: Run): boolean {
  return (
    (!dag || namePasses(dag, given.dagId)) &&
    (!run || namePasses(run, given.runId)) &&
    (!state || state === given.state) &&
    isWithin(logical, given.logicalDate)
  );
}

/** The only DAGs that can pass, where they are few. */
async function dagsOf(calls: Calls, { is, has }: NameFilter = exactly()): Promise<string[] | undefined> {
  if (has.length === 0)
    return is.length > 0 ? is.filter((dagId) => /^[\p{L}\p{N}_.-]+$/u.test(dagId)) : undefined;
  if (is.length > 0 || has.length > 1 || (await calls.since("3.2"))) return undefined;
  const dags = await listDags(calls, { has: has[0], limit: 2 });
  return dags.length < 2 ? dags.map(({ dagId }) => dagId) : undefined;
}

async function queryOf(
  calls: Calls,
  { dag = exactly(), run = exactly(), state, logical, due, by = "made" }: RunChoice,
) {
  if (!(await calls.since("3"))) {
    const { from, to } = logical && isBounded(logical) ? logical : (due ?? {});
    return {
      state,
      order_by: by === "made" ? "-id" : "-execution_date",
      execution_date_gte: from,
      execution_date_lte: to,
    };
  }
  const takesSeveral = await calls.since("3.2");
  const pattern = ({ is, has }: NameFilter) => {
    // No id holds a space, so such a spelling matches nothing.
    const parts = [...is.filter((name) => !name.includes(" ")), ...has];
    return takesSeveral || parts.length === 1 ? asPattern(parts) : undefined;
  };
  return {
    state,
    order_by: { made: "-id", due: "-run_after", logical: "-logical_date" }[by],
    dag_id_pattern: pattern(dag),
    run_id_pattern: pattern(run),
    logical_date_gte: logical?.from,
    logical_date_lte: logical?.to,
    run_after_gte: due?.from,
    run_after_lte: due?.to,
  };
}

export const runName = ({ dagId, runId }: RunRef) => `${dagId} ${runId}`;
const listingOf = (page: Listing<Run>["page"]): Listing<Run> => ({ page, nameOf: runName });

/** Airflow narrows it as far as it can, so each run must still pass `runPasses`. */
export async function runListing(calls: Calls, choice: RunChoice): Promise<Listing<Run>> {
  const dagIds = await dagsOf(calls, choice.dag);
  const runIds = choice.run?.has.length === 0 ? choice.run.is : [];
  const [only] = dagIds?.length === 1 ? dagIds : [];
  if (dagIds?.length === 0 || (only && !(await calls.mayRead("dags", only))))
    return listingOf(async () => NO_ITEMS);
  const { dags, undecided = [] } = await calls.viewer.scope([]);
  if (dags !== "all" && dags.length + undecided.length === 0) return listingOf(async () => NO_ITEMS);

  const named = runIds.filter((runId) => runIds.length === 1 || !runId.includes(" "));
  if (only && named.length === 1) {
    const found = await readRun(calls, { dagId: only, runId: named[0] ?? "" });
    return listingOf(async (offset) => (found ? { items: [found.run].slice(offset), total: 1 } : NO_ITEMS));
  }
  const [query, hasCursors] = [await queryOf(calls, choice), await calls.since("3.2.2")];
  const pageOf = (dagId: string, offset: number, limit: number) =>
    calls.page(
      "dag_runs",
      runEntry.transform((met) => {
        // Of a list of all DAGs' runs, the viewer may not be allowed each.
        if (dagId !== "~") metBy(calls).set(runName(met.run), Promise.resolve(met));
        return met.run;
      }),
      {
        path: ["dags", dagId, "dagRuns"],
        query: { ...query, offset, limit },
        firstPage: hasCursors && offset === 0 && choice.by !== "due",
      },
    );
  return listingOf(async (offset, limit) => {
    const page = await pageOf(only ?? "~", offset, limit);
    if (page || !only) return page ?? NO_ITEMS;
    // A DAG that has lost its definition is not found by name, but its runs are among those of all.
    const exists = (await listDags(calls, { has: only, limit: PAGE_SIZE })).some(
      ({ dagId }) => dagId === only,
    );
    return (exists && (await pageOf("~", offset, limit))) || NO_ITEMS;
  });
}

/** Airflow 2 filters only task instances by run id. */
async function runsWithId(calls: Calls, runId: string): Promise<Run[]> {
  const page: Listing<string>["page"] = async (offset, limit) =>
    (await calls.page(
      "task_instances",
      entry({ dag_id: z.string() }).transform((task) => task.dag_id),
      {
        method: "POST",
        path: ["dags", "~", "dagRuns", "~", "taskInstances", "list"],
        body: JSON.stringify({ dag_run_ids: [runId], page_offset: offset, page_limit: limit }),
      },
    )) ?? NO_ITEMS;
  const { items } = await firstItems({ page, nameOf: String }, MAX_TASKS_WITH_RUN_ID);
  const found = await Promise.all(items.map((dagId) => readRun(calls, { dagId, runId })));
  return found.flatMap((one) => one?.run ?? []);
}

const markModel = z.object({ name: z.string(), offset: z.int32().min(0) });

export async function listRuns(calls: Calls, query: RunQuery): Promise<{ rows: Run[]; next: string | null }> {
  const { dag, runId, state, cursor, limit } = query;
  const from = cursor === undefined ? undefined : fromToken(markModel, cursor);
  if (cursor !== undefined && !from) throw badCursor();
  if (runId !== undefined && !dag && !(await calls.since("3")))
    return { rows: (await runsWithId(calls, runId)).slice(0, limit), next: null };

  const choice = { dag, state, run: runId === undefined ? undefined : exactly(runId) };
  const deadline = performance.now() + BUDGET_MS;
  const found: Listed<Run>[] = [];
  let last: Mark | undefined;
  for await (const { listed, isLast } of walk(await runListing(calls, choice), {
    from,
    firstPage: limit + 1,
  })) {
    for (const one of listed)
      if (
        found.length <= limit &&
        runPasses(choice, one.item) &&
        (await calls.mayRead("dags", one.item.dagId))
      )
        found.push(one);
    last =
      found.length > limit
        ? found[limit - 1]
        : !isLast && performance.now() > deadline
          ? listed.at(-1)
          : undefined;
    if (last) break;
  }
  return {
    rows: found.slice(0, limit).map(({ item }) => item),
    next: last ? toToken(markModel.parse(last)) : null,
  };
}

const isEarlier = (a: Due, b: Due) => (compare(a.runAfter, b.runAfter) || a.runNumber - b.runNumber) < 0;

export async function runsByDue(calls: Calls, query: DueQuery): ReturnType<Source["runsByDue"]> {
  const { dagId, runId, state, before, notBefore, except = [], limit } = query;
  const choice: RunChoice = {
    dag: exactly(dagId),
    run: runId === undefined ? undefined : exactly(runId),
    state,
    due: { from: notBefore?.runAfter, to: before?.runAfter },
    by: "due",
  };
  const inSpan = (run: Due) =>
    (!before || isEarlier(run, before)) && !(notBefore && isEarlier(run, notBefore));
  const unmet = new Set(except.filter(inSpan).map((run) => run.runNumber));
  const rows: Run[] = [];
  const way = { firstPage: limit + unmet.size + 1 };
  for await (const { item: run, offset, total } of itemsIn(await runListing(calls, choice), way)) {
    if (!runPasses(choice, run) || !inSpan(run) || unmet.delete(run.runNumber)) continue;
    if (rows.push(run) === limit)
      return { rows, total: limit + Math.max(0, total - offset - 1 - unmet.size) };
  }
  return { rows, total: rows.length };
}
