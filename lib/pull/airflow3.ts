import { isBefore } from "../airflow/version";
import { RETURN_KEY, UNMAPPED } from "../airflow/xcom";
import { asList, byMapIndex, found, orderBy, searcher } from "./search";
import type { Candidate, Pulled, PullRequest, PullResult } from "./types";

const loopRefusal = (taskId: string): PullResult<never> => ({
  shape: "error",
  message: `${taskId} is in a loop. Airflow refuses to read it from another run or with include_prior_dates, and from outside the loop with map_indexes.`,
});

/** One request per task, or per task and map index, so each that finds nothing leaves a placeholder. */
export async function pullOnAirflow3<X extends Candidate>(request: PullRequest<X>): Promise<PullResult<X>> {
  const { version, caller, args, loopOf } = request;
  const { key = RETURN_KEY } = args;

  const takesOwnIndex = args.mapIndexes === undefined && isBefore(version, "3.0.3");
  const mapIndexes = takesOwnIndex ? caller.mapIndex : args.mapIndexes;
  // The path for all indexes, new in 3.0.3, did not pass this argument on until 3.0.5.
  const includePriorDates =
    args.includePriorDates && !(mapIndexes === undefined && isBefore(version, "3.0.5"));
  const search = await searcher({ ...request, args: { ...args, includePriorDates } });
  const inOwnDag = (args.dagId ?? caller.dagId) === caller.dagId;
  const inOwnRun = inOwnDag && (args.runId ?? caller.runId) === caller.runId && !includePriorDates;
  const items: Pulled<X>[] = [];
  let ordered = true;

  for (const taskId of asList(args.taskIds) ?? [caller.taskId]) {
    // The key is first checked by a request, and an empty list makes none.
    if (asList(mapIndexes)?.length === 0) break;
    if (!key)
      return { shape: "error", message: "Airflow 3's xcom_pull needs a key that is not empty or None." };

    // Inside its loop a task is read in the caller's iteration, and from outside in all of them.
    const loop = inOwnDag && loopOf?.(taskId);
    const fromOutside = !!loop && loop !== loopOf?.(caller.taskId);
    if (loop && (!inOwnRun || (fromOutside && mapIndexes !== undefined))) return loopRefusal(taskId);
    const filter = { taskIds: [taskId], key, iteration: loop && !fromOutside ? caller.iteration : null };
    if (!inOwnDag && !isBefore(version, "3.4")) {
      const [any] = await search({ ...filter, limit: 1 });
      if (typeof any?.iteration === "number") return loopRefusal(taskId);
    }

    if (mapIndexes === undefined) {
      const all = orderBy(await search(filter), byMapIndex);
      if (fromOutside && !Array.isArray(args.taskIds)) return { shape: "list", lazy: true, ...all };
      ordered &&= all.ordered;
      // This path never looks at `default`.
      for (const item of all.items.length > 0 ? all.items : [{ from: "none" } as const]) items.push(item);
      continue;
    }
    for (const mapIndex of asList(mapIndexes) ?? [UNMAPPED]) {
      const [newest] = await search({ ...filter, mapIndexes: [mapIndex], limit: 1 });
      items.push(newest && !newest.isNone ? found(newest) : { from: "default" });
    }
  }

  const [item] = items;
  // 3.0.0 unwraps any list of one.
  const asksForList =
    (Array.isArray(args.taskIds) || Array.isArray(mapIndexes)) && !isBefore(version, "3.0.1");
  if (item && items.length === 1 && !asksForList) return { shape: "scalar", item };
  return { shape: "list", items, lazy: false, ordered };
}
