import clsx from "clsx";
import { ChevronRight, Info } from "lucide-react";
import { clip } from "@/lib/text/text";
import { describeContainer } from "@/lib/values/describe";
import { display } from "@/lib/values/display";
import type { OutlineRow } from "@/lib/values/outline";
import { isContainer } from "@/lib/values/tree";
import { INLINE_LENGTH, InlineValue, Marked } from "./inline-value";
import { ROW_HEIGHT } from "./use-row-window";

const INDENT = 14;

/** A key is bare when nothing about it could mislead: `"10"` keeps its quotes, so that it differs from `10`. */
function labelOf({ parent, path }: OutlineRow): string | null {
  const index = path.at(-1);
  if (!parent || index === undefined) return null;
  if (parent.kind !== "mapping") return String(index);
  const key = parent.keys[index] ?? null;
  const bare = typeof key === "string" && /^(?!(null|true|false)$)[\p{L}_][\p{L}\p{N}_-]*$/u.test(key);
  return bare ? clip(key, INLINE_LENGTH) : display(key, { limit: INLINE_LENGTH });
}

interface TreeRowProps {
  id: string;
  row: OutlineRow;
  selected: boolean;
  pattern: RegExp | null;
  onSelect(): void;
  onToggle(): void;
}

export function TreeRow({ id, row, selected, pattern, onSelect, onToggle }: TreeRowProps) {
  const { value, open, path, parent } = row;
  const label = labelOf(row);
  const keyed = parent?.kind === "mapping";
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the tree handles keys for its active row
    <div
      id={id}
      role="treeitem"
      tabIndex={-1}
      aria-level={path.length + 1}
      aria-setsize={parent?.items.length}
      aria-posinset={(path.at(-1) ?? 0) + 1}
      aria-expanded={open ?? undefined}
      aria-selected={selected}
      onClick={(event) => ((event.target as Element).closest("[data-toggle]") ? onToggle() : onSelect())}
      style={{ height: ROW_HEIGHT, paddingLeft: `min(${6 + path.length * INDENT}px, 60%)` }}
      className="flex cursor-default items-center gap-1 pr-3 whitespace-pre outline-none hover:bg-hover aria-selected:bg-accent-soft aria-selected:shadow-[inset_2px_0_var(--color-accent)]"
    >
      <span
        data-toggle
        className={clsx("flex h-full shrink-0 cursor-pointer items-center", open === null && "invisible")}
      >
        <ChevronRight size={13} className={clsx("text-muted", open && "rotate-90")} />
      </span>
      {label !== null && (
        <span className={clsx("max-w-[60%] shrink-0 overflow-hidden text-ellipsis", !keyed && "text-muted")}>
          <Marked text={label} pattern={keyed ? pattern : null} />
          <span className="text-muted">: </span>
        </span>
      )}
      <span className="min-w-0 overflow-hidden text-ellipsis">
        {open && isContainer(value) ? (
          <span className="font-sans text-muted">{describeContainer(value)}</span>
        ) : (
          <InlineValue value={value} pattern={pattern} />
        )}
      </span>
      {isContainer(value) && value.note && (
        <Info size={12} aria-label="Has a note" className="shrink-0 text-muted" />
      )}
    </div>
  );
}
