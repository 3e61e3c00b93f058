import type { DagDefinition } from "@/lib/airflow/definition";
import { downstreamOf } from "@/lib/airflow/definition";
import type { Reference, TaskSummary } from "@/lib/airflow/models";
import { withoutInstances } from "@/lib/airflow/run";
import { groupsOf } from "@/lib/groups";
import { naturalOrder } from "@/lib/text/natural-order";
import type { FlowEdge } from "./models";

const labelOf = ({ key, via }: Reference) => (via === "expand" ? `expand ${key}` : (key ?? "some key"));

/** At most one edge for each pair of tasks. */
export function flowEdges(definition: DagDefinition): FlowEdge[] {
  const edges = new Map<string, FlowEdge>();
  for (const { taskId: from, downstream } of definition.values()) {
    for (const to of downstream) edges.set(`${from} ${to}`, { from, to, labels: [], ordered: true });
  }
  for (const { taskId: to, references } of definition.values()) {
    for (const reference of references) {
      const from = reference.taskId;
      if (from === null || from === to || reference.elsewhere || !definition.has(from)) continue;
      const edge = edges.get(`${from} ${to}`) ?? {
        from,
        to,
        labels: [],
        ordered: false,
      };
      edges.set(`${from} ${to}`, { ...edge, labels: [...new Set([...edge.labels, labelOf(reference)])] });
    }
  }
  for (const [from, indirect] of groupsOf(
    [...edges.values()].filter(({ ordered }) => !ordered),
    (edge) => edge.from,
  )) {
    const reached = downstreamOf(
      definition,
      [from],
      indirect.map(({ to }) => to),
    );
    for (const edge of indirect) edge.ordered = reached.has(edge.to);
  }
  const places = new Map([...definition.keys()].sort(naturalOrder).map((taskId, at) => [taskId, at]));
  const apart = (a: string, b: string) => (places.get(a) ?? 0) - (places.get(b) ?? 0);
  return [...edges.values()].sort((a, b) => apart(a.from, b.from) || apart(a.to, b.to));
}

/** The tasks of the definition and of the run, each after those upstream of it. */
export function flowTasks(definition: DagDefinition, summaries: TaskSummary[]): TaskSummary[] {
  const waiting = new Map([...definition.keys()].sort(naturalOrder).map((taskId) => [taskId, 0]));
  const adjust = (taskId: string, by: number) => waiting.set(taskId, (waiting.get(taskId) ?? 0) + by);
  for (const { downstream } of definition.values()) for (const next of downstream) adjust(next, 1);
  const order = new Set([...waiting.keys()].filter((taskId) => waiting.get(taskId) === 0));
  for (const taskId of order) {
    for (const next of definition.get(taskId)?.downstream.toSorted(naturalOrder) ?? []) {
      if (adjust(next, -1).get(next) === 0) order.add(next);
    }
  }
  const inRun = new Map(summaries.map((task) => [task.taskId, task]));
  return [...new Set([...order, ...definition.keys(), ...inRun.keys()])].map((taskId) => {
    const task = inRun.get(taskId) ?? withoutInstances(taskId);
    return { ...task, operator: definition.get(taskId)?.operator ?? task.operator };
  });
}

/** A task that runs after this one, for choice one that declares a pull from it. The task itself if none does. */
export function likeliestReader(edges: FlowEdge[], taskId: string): string {
  const onward = edges.filter(({ from, ordered }) => from === taskId && ordered);
  return (onward.find(({ labels }) => labels.length > 0) ?? onward[0])?.to ?? taskId;
}
