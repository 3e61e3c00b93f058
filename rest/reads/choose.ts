/** XComs that are named by their tasks, keys and map indexes, as a pull names them. */

import { exactly } from "@/lib/airflow/filter";
import type { XcomRow } from "@/lib/airflow/models";
import type { RunRef } from "@/lib/airflow/xcom";
import { UNMAPPED } from "@/lib/airflow/xcom";
import type { Source, XcomChoice } from "@/lib/source";
import { needsDatabase } from "@/lib/source";
import { compare } from "@/lib/text/compare";
import { formatCount } from "@/lib/text/format";
import { type Calls, PAGE_SIZE } from "./calls";
import type { Entry, Only } from "./entries";
import { entriesOrSample, entryListing } from "./entries";
import { instanceFinder, rowsOf } from "./rows";
import { runListing } from "./runs";
import { firstItems, itemsIn } from "./walk";

const MAX_LISTED = 2000;
const MAX_EARLIER_RUNS = 300;

const tooMany = (what: string) => needsDatabase(`sort out over ${what}`);

/** Those of one task, or of any, with a few that may not be wanted. With `most`, the first so many may be enough. */
async function listed(
  calls: Calls,
  run: RunRef,
  only: Only,
  mapIndexes?: number[],
  most?: number,
): Promise<Entry[]> {
  const list = entryListing(calls, run, {
    ...only,
    mapIndex: mapIndexes?.length === 1 ? mapIndexes[0] : undefined,
  });
  const first = await list.page(0, PAGE_SIZE);
  if (
    mapIndexes &&
    mapIndexes.length > 1 &&
    first.total > Math.min((mapIndexes.length * PAGE_SIZE) / 4, MAX_LISTED)
  )
    return (await Promise.all(mapIndexes.map((index) => listed(calls, run, only, [index], most)))).flat();
  // Airflow's order puts the iterations of a mapped task side by side.
  const isInOrder =
    new Set(first.items.map(({ region }) => region?.id)).size < 2 && (mapIndexes?.length ?? 0) < 2;
  const wanted = most !== undefined && isInOrder ? most : first.total;
  if (wanted > MAX_LISTED) throw tooMany(`${formatCount(MAX_LISTED)} XComs of a run`);
  return (await firstItems(list, wanted, first)).items;
}

type Chosen = Entry & { iteration: number };

async function inRun(calls: Calls, run: RunRef, choice: XcomChoice): Promise<Chosen[]> {
  const { taskIds = [undefined], key, mapIndexes, iteration, pushedBy, order, skip = 0, limit } = choice;
  if (mapIndexes?.length === 0) return [];
  const anyIteration = typeof iteration !== "number";
  if (skip > 0 && anyIteration && taskIds.length === 1 && !mapIndexes) {
    const { items } = await entryListing(calls, run, { taskId: taskIds[0], key }).page(skip, limit);
    return items.map((entry) => ({ ...entry, iteration: 0 }));
  }
  const firstWillDo =
    order !== "newest" && anyIteration && !pushedBy && (order !== "index" || !!choice.taskIds);
  const lists = taskIds.map((taskId) =>
    listed(calls, run, { taskId, key }, mapIndexes, firstWillDo ? limit : undefined),
  );
  const entries = (await Promise.all(lists))
    .flat()
    .filter((one) => (key ?? one.key) === one.key && (mapIndexes?.includes(one.mapIndex) ?? true))
    .filter(({ timestamp }) => !pushedBy || timestamp <= pushedBy);
  const regions = new Set(
    entries.map(({ region, mapIndex }) => region && (mapIndex === UNMAPPED ? region.index : region.id)),
  );
  const instanceOf = await instanceFinder(calls, regions.size > 1 || !anyIteration ? entries : []);
  return entries
    .map((entry) => ({ ...entry, iteration: instanceOf(entry)?.iteration ?? 0 }))
    .filter((one) => anyIteration || one.iteration === iteration)
    .slice(skip);
}

/** In Airflow's order: by logical date as its database sorts them, then by the time pushed. */
async function upTo(calls: Calls, latest: string, choice: XcomChoice): Promise<Chosen[][]> {
  const list = await runListing(calls, { dag: exactly(choice.dagId), by: "logical" });
  const dates = new Map<string | null, Chosen[]>();
  let [looked, count] = [0, 0];
  for await (const { item: run } of itemsIn(list)) {
    if (run.dagId !== choice.dagId || (run.logicalDate ?? run.runAfter) > latest) continue;
    if (choice.order === "newest" && count >= choice.limit && !dates.has(run.logicalDate)) break;
    if (++looked > MAX_EARLIER_RUNS) throw tooMany(`${MAX_EARLIER_RUNS} earlier runs`);
    const chosen = await inRun(calls, run, choice);
    dates.getOrInsert(run.logicalDate, []).push(...chosen);
    count += chosen.length;
  }
  return [...dates.values()];
}

const byIndex = (a: Chosen, b: Chosen) => a.iteration - b.iteration || a.mapIndex - b.mapIndex;

export async function chooseXcoms(calls: Calls, choice: XcomChoice): Promise<XcomRow[]> {
  const { dagId, runs, order = "instance", limit } = choice;
  const byDate =
    "runId" in runs
      ? [await inRun(calls, { dagId, runId: runs.runId }, choice)]
      : await upTo(calls, runs.upTo, choice);
  const chosen = byDate.flatMap((entries) =>
    order === "instance" ? entries : entries.sort((a, b) => compare(b.timestamp, a.timestamp)),
  );
  if (order === "index") chosen.sort(byIndex);
  if (order === "instance") chosen.sort((a, b) => compare(a.taskId, b.taskId) || byIndex(a, b));
  return rowsOf(calls, chosen.slice(0, limit));
}

export async function keysIn(calls: Calls, run: RunRef, only: Only): ReturnType<Source["keys"]> {
  const { entries } = await entriesOrSample(calls, run, only, MAX_LISTED);
  const pairs = new Map(entries.map(({ taskId, key }) => [`${taskId} ${key}`, { taskId, key }]));
  return [...pairs.values()].sort((a, b) => compare(a.taskId, b.taskId) || compare(a.key, b.key));
}
