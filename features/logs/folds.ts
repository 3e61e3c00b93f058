import type { LogLine } from "@/lib/logs/models";
import type { LogWindow } from "./models";
import { reaches } from "./text";

/** A `::group::`, or a stretch of Airflow's own lines. */
export interface Fold {
  kind: "group" | "chatter";
  /** Of its first line. */
  offset: number;
  title: string;
  items: Item[];
  /** Offsets of the lines inside, at any depth. */
  members: number[];
  openByDefault: boolean;
}

export type Item = LogLine | Fold;

const MAX_NESTING = 20;

export const isFold = (item: Item): item is Fold => "items" in item;

/** A group starts folded, unless that would hide a warning, or what a task said after forgetting to close it. */
export function foldLines(lines: LogLine[], foldChatter: boolean): Item[] {
  const top: Item[] = [];
  const open: Fold[] = [];
  let tooDeep = 0;
  for (const line of lines) {
    const { offset, group } = line;
    // Airflow's own groups are not honoured: a print reaches the log by a slower way, and often lands inside one.
    if (group && line.chatter) continue;
    if (group === "end") {
      if (tooDeep > 0) tooDeep--;
      else open.pop();
      continue;
    }
    const items = open.at(-1)?.items ?? top;
    for (const outer of open) {
      outer.members.push(offset);
      outer.openByDefault ||= reaches(line, "warning");
    }
    if (group === "start" && open.length < MAX_NESTING) {
      const fold = emptyFold("group", line);
      items.push(fold);
      open.push(fold);
    } else if (line.chatter && foldChatter) {
      const last = items.at(-1);
      const fold = last && isFold(last) && last.kind === "chatter" ? last : emptyFold("chatter", line);
      if (fold !== last) items.push(fold);
      fold.items.push(line);
      fold.members.push(offset);
    } else {
      if (group === "start") tooDeep++;
      items.push(line);
    }
  }
  for (const unclosed of open) unclosed.openByDefault = true;
  return top;
}

function emptyFold(kind: Fold["kind"], { offset, message }: LogLine): Fold {
  return {
    kind,
    offset,
    title: message,
    items: [],
    members: [],
    openByDefault: false,
  };
}

/** The most lines that a page holds. Reading on drops those at the far end. */
export const MAX_HELD_LINES = 1500;

/** Joins a window to the one before it. Lines that it repeats are replaced, since the last may have grown. */
export function appendWindow<T extends LogWindow>(held: LogWindow, next: T): T {
  const all = [...held.lines.filter(({ offset }) => offset < next.start), ...next.lines];
  const lines = all.slice(-MAX_HELD_LINES);
  return {
    ...next,
    lines,
    start: lines.length < all.length ? (lines[0]?.offset ?? 0) : Math.min(held.start, next.start),
  };
}

export function prependWindow<T extends LogWindow>(held: T, earlier: LogWindow): T {
  const all = [...earlier.lines, ...held.lines.filter(({ offset }) => offset >= earlier.end)];
  const cut = all[MAX_HELD_LINES]?.offset;
  const lines = all.slice(0, MAX_HELD_LINES);
  return { ...held, lines, start: earlier.start, end: cut ?? held.end, resume: cut ?? held.resume };
}
