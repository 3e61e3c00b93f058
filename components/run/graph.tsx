"use client";

import { Maximize, ZoomIn, ZoomOut } from "lucide-react";
import { type PointerEvent, useEffect, useMemo, useRef, useState } from "react";
import { layOut } from "@/features/run/layout";
import type { FlowEdge } from "@/features/run/models";
import type { TaskSummary } from "@/lib/airflow/models";
import { clip } from "@/lib/text/text";
import { IconButton } from "../ui/button";
import { EDGE_KINDS, kindOf } from "./edge-style";
import { GraphNode } from "./graph-node";

const ZOOM = { least: 0.05, readable: 0.75, most: 1.5, step: 1.25 };
const BUTTONS_HEIGHT = 42;
const MAX_LABEL_LENGTH = 28;

export interface TasksProps {
  tasks: TaskSummary[];
  edges: FlowEdge[];
  selected?: string;
  onSelect(taskId: string): void;
}

function pan({ buttons, pointerType, currentTarget, movementX, movementY }: PointerEvent) {
  if (buttons === 1 && pointerType === "mouse") currentTarget.scrollBy(-movementX, -movementY);
}

export function Graph({ tasks, edges, selected, onSelect }: TasksProps) {
  const labels = edges.map((edge) => clip(edge.labels.join(", "), MAX_LABEL_LENGTH));
  // As text, so that a change of state alone does not lay the graph out again.
  const shape = JSON.stringify({
    taskIds: tasks.map(({ taskId }) => taskId),
    edges: edges.map(({ from, to }, at) => ({ from, to, label: labels[at] })),
  });
  const drawing = useMemo(() => layOut(JSON.parse(shape)), [shape]);
  const { width, height } = drawing;
  const frame = useRef<HTMLElement>(null);
  const [zoom, setZoom] = useState(1);

  const fitting = () => {
    const { clientWidth = width, clientHeight = height } = frame.current ?? {};
    return Math.min(1, (clientWidth - 2) / width, (clientHeight - BUTTONS_HEIGHT) / height);
  };
  const zoomTo = (wanted: number) => setZoom(Math.min(ZOOM.most, Math.max(ZOOM.least, wanted)));
  // biome-ignore lint/correctness/useExhaustiveDependencies: only a new drawing resets the zoom
  useEffect(() => setZoom(Math.max(fitting(), ZOOM.readable)), [drawing]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each of these can move the task out of sight
  useEffect(() => {
    const node =
      frame.current?.querySelector("[aria-current]") ?? frame.current?.querySelector("[data-task]");
    node?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [selected, zoom, drawing]);

  return (
    <div className="relative min-h-64 flex-1">
      <section
        ref={frame}
        aria-label="Graph"
        onPointerMove={pan}
        className="absolute inset-0 flex cursor-grab scroll-p-24 overflow-auto bg-raised pb-10 select-none"
      >
        <div className="relative m-auto shrink-0" style={{ width, height, zoom }}>
          <svg width={width} height={height} aria-hidden="true" className="font-mono text-[11px]">
            {Object.entries(EDGE_KINDS).map(([kind, { colour }]) => (
              <marker
                key={kind}
                id={`arrow-${kind}`}
                viewBox="0 0 8 8"
                refX={8}
                refY={4}
                markerWidth={8}
                markerHeight={8}
                markerUnits="userSpaceOnUse"
                orient="auto"
                className={colour}
              >
                <path d="M0 0L8 4L0 8z" fill="currentColor" />
              </marker>
            ))}
            {edges.map((edge, at) => {
              const kind = kindOf(edge);
              const { name, colour, dashes } = EDGE_KINDS[kind];
              const touches = edge.from === selected || edge.to === selected;
              return (
                <g key={`${edge.from} ${edge.to}`} data-edge={kind} className={colour}>
                  <title>{`${edge.from} → ${edge.to}: ${name} ${edge.labels.join(", ")}`}</title>
                  <path
                    d={drawing.edges[at]?.path}
                    fill="none"
                    stroke="currentColor"
                    strokeWidth={touches ? 2.25 : 1.1}
                    strokeDasharray={dashes}
                    markerEnd={`url(#arrow-${kind})`}
                  />
                </g>
              );
            })}
            {edges.map(
              (edge, at) =>
                labels[at] && (
                  <text
                    key={`${edge.from} ${edge.to}`}
                    {...drawing.edges[at]?.label}
                    textAnchor="middle"
                    dominantBaseline="middle"
                    fill="currentColor"
                    strokeWidth={8}
                    strokeLinejoin="round"
                    paintOrder="stroke"
                    className={`stroke-raised ${EDGE_KINDS[kindOf(edge)].colour}`}
                  >
                    {labels[at]}
                  </text>
                ),
            )}
          </svg>
          {tasks.map((task, at) => (
            <GraphNode
              key={task.taskId}
              task={task}
              at={drawing.nodes[at]}
              selected={task.taskId === selected}
              onSelect={onSelect}
            />
          ))}
        </div>
      </section>
      <div className="absolute right-5 bottom-5 flex gap-1">
        <IconButton
          label="Zoom out"
          onClick={() => zoomTo(zoom / ZOOM.step)}
          Icon={ZoomOut}
          variant="plain"
        />
        <IconButton label="Zoom in" onClick={() => zoomTo(zoom * ZOOM.step)} Icon={ZoomIn} variant="plain" />
        <IconButton label="Fit the graph" onClick={() => zoomTo(fitting())} Icon={Maximize} variant="plain" />
      </div>
    </div>
  );
}
