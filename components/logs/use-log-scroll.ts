import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import type { LogPage } from "@/features/logs/models";
import type { Log } from "./use-log";

const AT_END_PX = 8;
const LOAD_AHEAD_PX = 600;

/**
 * Keeps the reader's place as lines come and go: at the end when following, on the chosen line when it changes,
 * and otherwise exactly where it was. Reads on as either edge comes near.
 */
export function useLogScroll(
  log: Log,
  page: LogPage,
  chosen: number | undefined,
  following: RefObject<boolean>,
) {
  const box = useRef<HTMLDivElement>(null);
  const anchor = useRef<{ offset?: string; top: number }>(undefined);
  const shown = useRef<number>(undefined);

  const rowAt = (offset?: string | number) =>
    box.current?.querySelector<HTMLElement>(`[data-offset="${offset}"]`);

  function notePlace(view: HTMLElement) {
    const rows = [...view.querySelectorAll<HTMLElement>("[data-offset]")];
    const first = rows.find((row) => row.offsetTop + row.offsetHeight > view.scrollTop);
    anchor.current = first && { offset: first.dataset.offset, top: first.offsetTop - view.scrollTop };
  }

  const below = (view: HTMLElement) => view.scrollHeight - view.scrollTop - view.clientHeight;

  function readOn(view: HTMLElement) {
    // Folded lines take no room, so a view may never fill. Reading on by itself stops before it would drop any.
    const filled = view.scrollHeight > view.clientHeight + 2 * LOAD_AHEAD_PX;
    if (log.error || (!filled && page.lines.length > 900)) return;
    if (view.scrollTop < LOAD_AHEAD_PX && page.start > 0) log.earlier();
    else if (below(view) < LOAD_AHEAD_PX && page.end < page.size) log.later();
  }

  const place = useEffectEvent((view: HTMLElement) => {
    const target = chosen !== shown.current ? rowAt(chosen) : undefined;
    const held = rowAt(anchor.current?.offset);
    shown.current = chosen;
    if (target) {
      following.current = false;
      const spot = target.querySelector("mark") ?? target;
      const top = spot.getBoundingClientRect().top - view.getBoundingClientRect().top;
      if (top < 0 || top > view.clientHeight - 40) view.scrollTop += top - view.clientHeight / 3;
    } else if (following.current) view.scrollTop = view.scrollHeight;
    else if (held && anchor.current) view.scrollTop = held.offsetTop - anchor.current.top;
    notePlace(view);
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: these are what move the rows
  useLayoutEffect(() => void (box.current && place(box.current)), [page, chosen]);

  const fill = useEffectEvent(readOn);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each answer may leave an edge near
  useEffect(() => void (box.current && fill(box.current)), [page]);

  function onScroll() {
    const view = box.current;
    if (!view) return;
    following.current = below(view) < AT_END_PX && (following.current || page.end >= page.size);
    notePlace(view);
    readOn(view);
  }

  return { box, onScroll };
}
