import { isBefore } from "../airflow/version";
import type { Candidate, Pulled, PullRequest, XcomQuery } from "./types";

export const asList = <T>(value: T | T[] | null | undefined): T[] | undefined =>
  value === null || value === undefined ? undefined : Array.isArray(value) ? value : [value];

export const found = <X>(xcom: X): Pulled<X> => ({ from: "xcom", xcom });

type Filter = Omit<XcomQuery, "dagId" | "runs">;

/** Airflow's `XCom.get_many`, for the DAG and the runs that the call names. */
export async function searcher<X extends Candidate>(request: PullRequest<X>) {
  const { version, caller, args, lookup } = request;
  const dagId = args.dagId ?? caller.dagId;
  const runId = args.runId ?? caller.runId;
  if (!args.includePriorDates) return (filter: Filter) => lookup.xcoms({ ...filter, dagId, runs: { runId } });

  // Before 3.3, the run with this id in any DAG sets a cutoff. Airflow 3 joins to them, so each adds a copy of a row.
  const cutoffs = (await lookup.runsWithId(runId))
    .filter((run) => isBefore(version, "3.3") || run.dagId === dagId)
    .map((run) => run.date)
    .sort()
    .reverse();
  return async (filter: Filter) => {
    const rows: X[] = [];
    for (const upTo of filter.limit || isBefore(version, "3") ? cutoffs.slice(0, 1) : cutoffs) {
      rows.push(...(await lookup.xcoms({ ...filter, dagId, runs: { upTo } })));
    }
    return rows;
  };
}

/** Sorts as `order by` would, and says whether that settles the order of distinct XComs. */
export function orderBy<X extends Candidate>(rows: X[], compare: (a: X, b: X) => number) {
  const sorted = rows.toSorted(compare);
  const ordered = sorted.every((row, index) => {
    const previous = sorted[index - 1];
    return !previous || compare(previous, row) !== 0 || isSameXcom(previous, row);
  });
  return { items: sorted.map(found), ordered };
}

const isSameXcom = (a: Candidate, b: Candidate) =>
  a.runId === b.runId && a.taskId === b.taskId && a.mapIndex === b.mapIndex && a.key === b.key;

export const byMapIndex = (a: Candidate, b: Candidate) =>
  (a.iteration ?? 0) - (b.iteration ?? 0) || a.mapIndex - b.mapIndex;
