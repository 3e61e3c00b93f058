import type { DefinitionSource } from "@/lib/airflow/definition";
import type { TaskSummary } from "@/lib/airflow/models";
import { stateName } from "@/lib/airflow/run";
import { formatCount, plural } from "@/lib/text/format";

/** What a node folds: `1,000 mapped: 2 failed, 998 success`. Empty for a task with one plain instance. */
export function foldedWords({ instances, lastIndex, iterations, states }: TaskSummary): string {
  if (lastIndex < 0 && !iterations) return "";
  const loops = iterations && plural(iterations.last - iterations.first + 1, "iteration");
  const size =
    lastIndex < 0
      ? loops
      : loops
        ? `${loops}, ${plural(instances, "instance")}`
        : `${formatCount(instances)} mapped`;
  const parts = states.map(({ state, count }) => `${formatCount(count)} ${stateName(state)}`);
  return states.length > 1 ? `${size}: ${parts.join(", ")}` : `${size}`;
}

export function gapWords({ count, ranges }: NonNullable<TaskSummary["gaps"]>): string {
  if (ranges.length === 0) return `no value in ${plural(count, "instance")}`;
  const rest = count - ranges.reduce((sum, [from, to]) => sum + to - from + 1, 0);
  const listed = ranges.map(([from, to]) => (from === to ? from : `${from}–${to}`)).join(", ");
  return `no value at ${listed}${rest > 0 ? ` and ${formatCount(rest)} more` : ""}`;
}

export function durationWords(start: string | null, end: string | null): string {
  if (!start || !end) return "";
  const seconds = Math.max(0, Date.parse(end) - Date.parse(start)) / 1000;
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60
    ? `${minutes} min ${Math.floor(seconds % 60)} s`
    : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export const SOURCE_WORDS: Record<DefinitionSource, string> = {
  ran: "Edges are read from the definition and code of the DAG version that ran.",
  mixed:
    "This run spans several versions of the DAG. Edges are read from the definition and code of the last that ran.",
  latest:
    "Edges are read from the DAG's latest definition and code, the only ones kept for this run; they may have changed since.",
  api: "The order is that of the DAG's latest version. What each task takes is read from the DAG's file, where that spells it out.",
  missing:
    "Airflow holds no readable definition of this DAG, so there are no edges. `airflow dags reserialize` writes one.",
};
