import { UNMAPPED } from "../xcom";
import { asList, byMapIndex, found, isBefore, orderBy, searcher } from "./search";
import { type Candidate, type Pulled, type PullRequest, type PullResult, RETURN_KEY } from "./types";

/** One request per task, or per task and map index, so each that finds nothing leaves a placeholder. */
export async function pullOnAirflow3<X extends Candidate>(request: PullRequest<X>): Promise<PullResult<X>> {
  const { version, caller, args } = request;
  const { key = RETURN_KEY } = args;

  const search = await searcher(request);
  const takesOwnIndex = args.mapIndexes === undefined && isBefore(version, "3.0.3");
  const mapIndexes = takesOwnIndex ? caller.mapIndex : args.mapIndexes;
  const items: Pulled<X>[] = [];
  let ordered = true;

  for (const taskId of asList(args.taskIds) ?? [caller.taskId]) {
    // The key is first checked by a request, and an empty list makes none.
    if (asList(mapIndexes)?.length === 0) break;
    if (!key)
      return { shape: "error", message: "Airflow 3's xcom_pull needs a key that is not empty or None." };
    if (mapIndexes === undefined) {
      const all = orderBy(await search({ taskIds: [taskId], key }), byMapIndex);
      ordered &&= all.ordered;
      // This path never looks at `default`.
      items.push(...(all.items.length > 0 ? all.items : [{ from: "none" } as const]));
      continue;
    }
    for (const mapIndex of asList(mapIndexes) ?? [UNMAPPED]) {
      const [newest] = await search({ taskIds: [taskId], mapIndexes: [mapIndex], key, limit: 1 });
      items.push(newest && !newest.isNone ? found(newest) : { from: "default" });
    }
  }

  const [item] = items;
  const asksForList = Array.isArray(args.taskIds) || Array.isArray(mapIndexes);
  if (item && items.length === 1 && !asksForList) return { shape: "scalar", item };
  return { shape: "list", items, lazy: false, ordered };
}
