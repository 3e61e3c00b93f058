import clsx from "clsx";
import { type MouseEvent, useState } from "react";
import { clockOf, LEVEL_LABELS } from "@/features/logs/text";
import type { Level } from "@/lib/logs/levels";
import type { LogLine } from "@/lib/logs/models";
import { formatCount } from "@/lib/text/format";
import { usePreferences } from "../ui/preferences";
import { LogText } from "./log-text";

/** A longer record shows this much until asked, which keeps a logged 300 KB value from burying the rest. */
const SHORT_CHARACTERS = 2000;
const SHORT_TRACEBACK_CHARACTERS = 20_000;

const LEVEL_LOOKS: Record<Level, { colour: string; row?: string }> = {
  debug: { colour: "text-muted" },
  info: { colour: "text-muted" },
  warning: { colour: "text-warn", row: "bg-warn-soft/60" },
  error: { colour: "text-bad", row: "bg-bad-soft/60" },
  critical: { colour: "text-bad", row: "bg-bad-soft/60" },
};

export interface RowView {
  wrap: boolean;
  find: string;
  onLine(offset: number): void;
  lineHref(offset: number): string;
}

export function LogRow({ line, chosen, view }: { line: LogLine; chosen: boolean; view: RowView }) {
  const [{ zone }] = usePreferences();
  const [expanded, setExpanded] = useState(false);
  const { offset, time, level, message, fields = "", origin } = line;
  const look = level && LEVEL_LOOKS[level];
  const short = level === "error" || level === "critical" ? SHORT_TRACEBACK_CHARACTERS : SHORT_CHARACTERS;
  const limit = expanded || (chosen && view.find) ? Number.POSITIVE_INFINITY : short;
  const length = message.length + fields.length;

  function choose(event: MouseEvent) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    view.onLine(offset);
  }

  return (
    <div
      data-offset={offset}
      aria-current={chosen || undefined}
      className={clsx(
        "flex gap-x-2 px-2",
        // On a phone a traceback needs the whole width.
        message.includes("\n") && "max-sm:flex-wrap max-sm:*:last:basis-full",
        chosen ? "bg-accent-soft shadow-[inset_2px_0_var(--color-accent)]" : look?.row,
      )}
    >
      <a
        href={view.lineHref(offset)}
        onClick={choose}
        // One tab stop for each line would put hundreds between the toolbar and the footer.
        tabIndex={chosen ? 0 : -1}
        title={["Link to this line", time, origin].filter(Boolean).join("\n")}
        className="w-[8ch] shrink-0 self-start text-muted select-none hover:underline"
      >
        {time ? <LogText text={clockOf(time, zone)} find={view.find} /> : "·"}
      </a>
      <span className={clsx("w-[5ch] shrink-0 select-none", look?.colour, !look?.row && "max-sm:hidden")}>
        {level && <LogText text={LEVEL_LABELS[level]} find={view.find} />}
      </span>
      <div
        className={clsx(
          "min-w-0 flex-1",
          view.wrap ? "whitespace-pre-wrap wrap-anywhere" : "whitespace-pre",
          line.chatter && "text-muted",
        )}
      >
        {message || fields ? <LogText text={message.slice(0, limit)} find={view.find} /> : <br />}
        {fields && message.length < limit && (
          <span className="text-muted">
            {" "}
            <LogText text={fields.slice(0, limit - message.length)} find={view.find} />
          </span>
        )}
        {length > limit && (
          <button type="button" className="link ml-1 font-sans" onClick={() => setExpanded(true)}>
            Show all {formatCount(length)} characters
          </button>
        )}
      </div>
    </div>
  );
}
