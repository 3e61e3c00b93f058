"use client";

import { useMemo } from "react";
import { rememberedFor } from "@/lib/remembered";
import { innerOf } from "@/lib/values/inner";
import { VIEW_LIMIT } from "@/lib/values/limits";
import { nodesOn, type Path } from "@/lib/values/path";
import { seriesOf } from "@/lib/values/series";
import { tableOf } from "@/lib/values/table";
import { type Container, isContainer, type Value } from "@/lib/values/tree";

/** Telling whether a list is a table reads all of it, and each move of the selection asks again. */
const asTable = (value: Value) =>
  isContainer(value) ? rememberedFor(value, "table", () => tableOf(value)) : null;
const asSeries = (value: Value) =>
  isContainer(value) ? rememberedFor(value, "series", () => seriesOf(value)) : null;

/** The innermost node on the path that has such a view. */
function nearest<T>(root: Value, path: Path, view: (value: Value) => T | null) {
  const nodes = nodesOn(root, path);
  for (let depth = nodes.length - 1; depth >= 0; depth--) {
    const node = nodes[depth] ?? null;
    const data = view(node);
    if (data) return { data, node: node as Container, path: path.slice(0, depth) };
  }
  return null;
}

/** The views that the selected node, or a list around it, can be given. */
export function useViews(root: Value, path: Path) {
  const selected = nodesOn(root, path).at(-1) ?? null;
  const parsed = useMemo(
    () => (typeof selected === "string" ? innerOf(selected, VIEW_LIMIT) : undefined),
    [selected],
  );
  return { selected, parsed, table: nearest(root, path, asTable), chart: nearest(root, path, asSeries) };
}
