import { Graph, layout } from "@dagrejs/dagre";

export const NODE = { width: 208, height: 84 };
const MARGIN = 20;
const LABEL = { characterWidth: 6.7, height: 16 };
/** Beyond this many edges, the best ranking takes seconds. */
const MANY_EDGES = 300;
const MAX_CROSSED_COLUMNS = 600;

export interface Point {
  x: number;
  y: number;
}

export interface Shape {
  taskIds: string[];
  edges: { from: string; to: string; label: string }[];
}

export interface Drawing {
  width: number;
  height: number;
  /** Top left corners, in the order of `taskIds`. */
  nodes: Point[];
  /** In the order of `edges`. */
  edges: { path: string; label: Point }[];
}

/** Through every point, and level at each, so that a label lies along its edge. */
function smoothPath(points: Point[]): string {
  const steps = points.map(({ x, y }, at) => {
    const last = points[at - 1];
    return last ? `C${(last.x + x) / 2} ${last.y} ${(last.x + x) / 2} ${y} ${x} ${y}` : `M${x} ${y}`;
  });
  return steps.join("");
}

/** The edges to lead around nodes. That costs a hidden node per column crossed, so past a budget long ones go straight. */
function routedEdges({ taskIds, edges }: Shape): Set<Shape["edges"][number]> {
  const place = new Map(taskIds.map((taskId, at) => [taskId, at]));
  const columns = new Map<string, number>();
  const column = (taskId: string) => columns.get(taskId) ?? 0;
  for (const { from, to } of edges.toSorted((a, b) => (place.get(a.to) ?? 0) - (place.get(b.to) ?? 0)))
    columns.set(to, Math.max(column(to), column(from) + 1));
  const crossed = ({ from, to }: Shape["edges"][number]) => Math.abs(column(to) - column(from)) - 1;
  let budget = MAX_CROSSED_COLUMNS;
  const shortFirst = edges.toSorted((a, b) => crossed(a) - crossed(b));
  return new Set(
    shortFirst.filter((edge) => {
      budget -= crossed(edge);
      return budget >= 0;
    }),
  );
}

/** Left to right. `taskIds` has each task after those upstream of it. */
export function layOut(shape: Shape): Drawing {
  const { taskIds, edges } = shape;
  const graph = new Graph().setGraph({
    rankdir: "LR",
    nodesep: 16,
    edgesep: 8,
    ranksep: 36,
    marginx: MARGIN,
    marginy: MARGIN,
    ranker: edges.length > MANY_EDGES ? "tight-tree" : "network-simplex",
  });
  // A bare task id could be `constructor`, and dagre keeps nodes in plain objects.
  const nameOf = (taskId: string) => `task ${taskId}`;
  for (const taskId of taskIds) graph.setNode(nameOf(taskId), { ...NODE });
  for (const { from, to, label } of routedEdges(shape)) {
    const size = { width: label.length * LABEL.characterWidth, height: label ? LABEL.height : 0 };
    graph.setEdge(nameOf(from), nameOf(to), { ...size, labelpos: "c" });
  }
  layout(graph);
  const side = (taskId: string, direction: -1 | 1): Point => {
    const { x, y } = graph.node(nameOf(taskId));
    return { x: x + (direction * NODE.width) / 2, y };
  };
  const { width, height } = graph.graph();
  return {
    width,
    height,
    nodes: taskIds.map((taskId) => side(taskId, -1)).map(({ x, y }) => ({ x, y: y - NODE.height / 2 })),
    edges: edges.map(({ from, to }) => {
      const [start, end] = [side(from, 1), side(to, -1)];
      const bends: Point[] = graph.edge(nameOf(from), nameOf(to))?.points.slice(1, -1) ?? [];
      const beforeEnd = { x: end.x - NODE.width / 3, y: end.y - NODE.height / 4 };
      return { path: smoothPath([start, ...bends, end]), label: bends[bends.length >> 1] ?? beforeEnd };
    }),
  };
}
