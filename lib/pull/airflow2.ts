import { RETURN_KEY } from "../airflow/xcom";
import { compare } from "../text/compare";
import { asList, byMapIndex, found, orderBy, searcher } from "./search";
import type { Candidate, PullRequest, PullResult } from "./types";

/** One query answers the call, so an XCom that is missing leaves no gap in a list. */
export async function pullOnAirflow2<X extends Candidate>(request: PullRequest<X>): Promise<PullResult<X>> {
  const { taskIds, mapIndexes, runId, key = RETURN_KEY } = request.args;
  if (runId !== undefined)
    return { shape: "error", message: "Airflow 2's xcom_pull has no run_id argument." };

  const search = await searcher(request);
  const filter = { taskIds: asList(taskIds), mapIndexes: asList(mapIndexes), key: key || undefined };

  if (!Array.isArray(taskIds) && !Array.isArray(mapIndexes)) {
    const [newest] = await search({ ...filter, limit: 1 });
    if (!newest) return { shape: "scalar", item: { from: "default" } };
    if (filter.mapIndexes || newest.mapIndex < 0) return { shape: "scalar", item: found(newest) };
    return { shape: "list", lazy: true, ...orderBy(await search(filter), byMapIndex) };
  }

  // An id that is named twice takes its last place.
  const byTask = (a: X, b: X) =>
    Array.isArray(taskIds)
      ? taskIds.lastIndexOf(a.taskId) - taskIds.lastIndexOf(b.taskId)
      : compare(a.taskId, b.taskId);
  const byIndex = (a: X, b: X) =>
    Array.isArray(mapIndexes)
      ? mapIndexes.lastIndexOf(a.mapIndex) - mapIndexes.lastIndexOf(b.mapIndex)
      : byMapIndex(a, b);
  return {
    shape: "list",
    lazy: true,
    ...orderBy(await search(filter), (a, b) => byTask(a, b) || byIndex(a, b)),
  };
}
