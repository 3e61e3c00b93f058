"use client";

import { ChevronDown, ChevronsDownUp, ChevronsUpDown, ChevronUp } from "lucide-react";
import { type KeyboardEvent, useEffect, useEffectEvent, useId, useMemo, useState } from "react";
import { formatCount } from "@/lib/text/format";
import { type Folds, findNodes, initialDepth, Outline, withFold } from "@/lib/values/outline";
import { type Path, samePath } from "@/lib/values/path";
import type { Value } from "@/lib/values/tree";
import { IconButton } from "../ui/button";
import type { ValueSearch } from "./search-box";
import { SearchBox } from "./search-box";
import { TreeRow } from "./tree-row";
import { clampRow, rowStep, useRowWindow } from "./use-row-window";

const MAX_MATCHES = 10_000;

interface TreeViewProps {
  search: ValueSearch;
  root: Value;
  /** The selected node. The way to it is always open. */
  path: Path;
  onSelect(path: Path): void;
}

/** Any value as a tree of any length, with search and the keys of a file tree. */
export function TreeView({ root, path, onSelect, search }: TreeViewProps) {
  const id = useId();
  const [{ depth, folds }, setOpen] = useState<{ depth?: number; folds: Folds }>({ folds: {} });
  const outline = useMemo(
    () => new Outline(root, depth ?? initialDepth(root), withFold(folds, path)),
    [root, depth, folds, path],
  );
  const rows = useRowWindow(outline.length);
  const selected = outline.numberOf(path);

  const select = (target: Path, open?: boolean) => {
    setOpen({ depth, folds: withFold(withFold(folds, path), target, open) });
    onSelect(target);
  };
  const openTo = (levels: number) => {
    setOpen({ depth: levels, folds: {} });
    onSelect(path.slice(0, levels));
  };
  const showSelected = useEffectEvent(() => rows.scrollToRow(selected));
  // biome-ignore lint/correctness/useExhaustiveDependencies: scrolling follows the selection, not every render
  useEffect(() => showSelected(), [selected]);

  const matches = useMemo(
    () => search.pattern && findNodes(root, search.pattern, MAX_MATCHES),
    [root, search.pattern],
  );
  const current = matches?.findIndex((match) => samePath(match, path)) ?? -1;
  const stepMatch = (step: 1 | -1) => {
    const match = matches?.at(current < 0 ? Math.min(step, 0) : (current + step) % matches.length);
    if (match) select(match);
  };
  const showFirstMatch = useEffectEvent((first?: Path) => first && current < 0 && select(first));
  useEffect(() => void showFirstMatch(matches?.[0]), [matches]);

  const onKeyDown = (event: KeyboardEvent) => {
    const { open } = outline.row(selected);
    const step = event.key === "ArrowRight" && open ? 1 : rowStep(event.key, rows.pageRows);
    if (step !== undefined) select(outline.row(clampRow(selected + step, outline.length)).path);
    else if (event.key === "ArrowRight") select(path, true);
    else if (event.key === "ArrowLeft") select(open ? path : path.slice(0, -1), open ? false : undefined);
    else if (event.key === "Enter" || event.key === " ") select(path, !open);
    else return;
    event.preventDefault();
  };

  return (
    <div className="flex min-h-0 flex-1 flex-col">
      <div className="flex items-center gap-1 px-3 py-2">
        <SearchBox label="Find in value" search={search} onEnter={stepMatch} />
        {matches && (
          <>
            <span role="status" className="px-1 whitespace-nowrap text-muted tabular-nums">
              {matchCount(current, matches.length)}
            </span>
            <IconButton label="Previous match" Icon={ChevronUp} onClick={() => stepMatch(-1)} />
            <IconButton label="Next match" Icon={ChevronDown} onClick={() => stepMatch(1)} />
          </>
        )}
        <IconButton label="Expand all" Icon={ChevronsUpDown} onClick={() => openTo(Infinity)} />
        <IconButton label="Collapse all" Icon={ChevronsDownUp} onClick={() => openTo(1)} />
      </div>
      <div
        ref={rows.scroller}
        role="tree"
        tabIndex={0}
        aria-label="Value"
        aria-activedescendant={rows.numbers.includes(selected) ? `${id}-${selected}` : undefined}
        onKeyDown={onKeyDown}
        onFocus={(event) => event.currentTarget.focus({ preventScroll: true })}
        className="min-h-0 flex-1 overflow-y-auto font-mono text-xs [overflow-anchor:none]"
      >
        <div className="overflow-clip" style={{ height: rows.height, paddingTop: rows.paddingTop }}>
          {rows.numbers.map((number) => {
            const row = outline.row(number);
            // A first click on an open node only selects it, which is how its table or chart is reached.
            const stayOpen = row.open === true && number !== selected;
            return (
              <TreeRow
                key={number}
                id={`${id}-${number}`}
                row={row}
                selected={number === selected}
                pattern={search.pattern}
                onSelect={() => select(row.path, stayOpen || !row.open)}
                onToggle={() => select(row.path, !row.open)}
              />
            );
          })}
        </div>
      </div>
    </div>
  );
}

function matchCount(current: number, count: number): string {
  if (count === 0) return "No match";
  const total = `${formatCount(count)}${count >= MAX_MATCHES ? "+" : ""}`;
  return current < 0 ? `${total} found` : `${formatCount(current + 1)} of ${total}`;
}
