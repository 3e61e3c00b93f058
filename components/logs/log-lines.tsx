import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { type RefObject, useMemo, useState } from "react";
import { type Fold, foldLines, type Item, isFold } from "@/features/logs/folds";
import type { LogPage } from "@/features/logs/models";
import { plural } from "@/lib/text/format";
import { Button } from "../ui/button";
import { LogRow, type RowView } from "./log-row";
import { LogText } from "./log-text";
import type { Log } from "./use-log";
import { useLogScroll } from "./use-log-scroll";

interface LogLinesProps {
  log: Log;
  page: LogPage;
  line: number | null;
  following: RefObject<boolean>;
  view: RowView & { foldChatter: boolean };
}

export function LogLines({ log, page, line, following, view }: LogLinesProps) {
  const items = useMemo(() => foldLines(page.lines, view.foldChatter), [page.lines, view.foldChatter]);
  const held = line !== null && line >= page.start && (line < page.end || page.end >= page.size);
  const chosen = held
    ? (page.lines.findLast(({ offset }) => offset <= line) ?? page.lines[0])?.offset
    : undefined;
  const { box, onScroll } = useLogScroll(log, page, chosen, following);
  const whole = page.start === 0 && page.end >= page.size;
  return (
    <div
      ref={box}
      onScroll={onScroll}
      role="log"
      aria-live="off"
      aria-label="Log lines"
      aria-busy={log.busy}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it
      tabIndex={0}
      // The page's own arrow keys would move on to another XCom.
      onKeyDown={(event) => event.key.startsWith("Arrow") && event.stopPropagation()}
      className="relative min-h-0 flex-1 overflow-auto py-1 font-mono text-xs leading-5 [overflow-anchor:none]"
    >
      <div className={view.wrap ? undefined : "w-max min-w-full"}>
        {page.start > 0 && (
          <Button variant="quiet" className="ml-1 font-sans" onClick={log.earlier}>
            Earlier lines ({Math.ceil((100 * page.start) / page.size)}% of the log is above)
          </Button>
        )}
        <Items items={items} chosen={chosen} view={view} />
        {items.length === 0 && whole && (
          <p className="p-3 font-sans text-[13px] text-muted">
            {page.size === 0 ? "The log is empty." : "No line reaches this level."}
          </p>
        )}
        {page.end < page.size && (
          <Button variant="quiet" className="ml-1 font-sans" onClick={log.later}>
            Later lines
          </Button>
        )}
      </div>
    </div>
  );
}

interface ItemsProps {
  chosen: number | undefined;
  view: RowView;
}

function Items({ items, chosen, view }: ItemsProps & { items: Item[] }) {
  return items.map((item) =>
    isFold(item) ? (
      <FoldRows key={`fold ${item.offset}`} fold={item} chosen={chosen} view={view} />
    ) : (
      <LogRow key={item.offset} line={item} chosen={item.offset === chosen} view={view} />
    ),
  );
}

function FoldRows({ fold, chosen, view }: ItemsProps & { fold: Fold }) {
  const [choice, setChoice] = useState<{ open: boolean; chosen?: number }>();
  // Going to a line inside opens the fold again, even after the reader has closed it.
  const entered = chosen !== undefined && chosen !== choice?.chosen && fold.members.includes(chosen);
  const open = entered || (choice?.open ?? fold.openByDefault);
  const count = plural(fold.members.length, "line");
  const isGroup = fold.kind === "group";
  return (
    <div>
      <button
        type="button"
        aria-expanded={open}
        data-offset={isGroup || !open ? fold.offset : undefined}
        onClick={() => setChoice({ open: !open, chosen })}
        className={clsx(
          "flex w-full items-start gap-1.5 px-2 text-left hover:bg-hover",
          isGroup && fold.offset === chosen && "bg-accent-soft",
        )}
      >
        <ChevronRight size={12} className={clsx("mt-1 shrink-0 text-muted", open && "rotate-90")} />
        {isGroup && (
          <span className="min-w-0 wrap-anywhere">
            <LogText text={fold.title.slice(0, 500)} find={view.find} />
          </span>
        )}
        <span className="shrink-0 font-sans text-muted">{isGroup ? count : `${count} from Airflow`}</span>
      </button>
      {open && (
        <div className={isGroup ? "ml-3.25 border-l" : undefined}>
          <Items items={fold.items} chosen={chosen} view={view} />
        </div>
      )}
    </div>
  );
}
