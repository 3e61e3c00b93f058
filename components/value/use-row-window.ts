"use client";

import { useLayoutEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";

export const ROW_HEIGHT = 24;
/** Browsers cap an element's height. Past this, a pixel of scrolling moves more than a pixel of rows. */
const MAX_HEIGHT = 16_000_000;
const SPARE_ROWS = 12;

/**
 * Which of `count` equal rows to render. It keeps nothing per row, as a virtualizer that measures does,
 * so ten million cost the same as ten. `header` is the height of a sticky header above the rows.
 */
export function useRowWindow(count: number, header = 0) {
  const scroller = useRef<HTMLDivElement>(null);
  const [{ top, viewport }, setView] = useState({ top: 0, viewport: 0 });
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const measure = () => setView({ top: element.scrollTop, viewport: element.clientHeight - header });
    const onScroll = () => flushSync(measure);
    const observer = new ResizeObserver(measure);
    measure();
    observer.observe(element);
    element.addEventListener("scroll", onScroll);
    return () => {
      observer.disconnect();
      element.removeEventListener("scroll", onScroll);
    };
  }, [header]);

  const fullHeight = count * ROW_HEIGHT;
  const height = Math.min(fullHeight, MAX_HEIGHT);
  const scale = fullHeight > height ? (fullHeight - viewport) / (height - viewport) : 1;
  const scrolled = Math.max(0, Math.min(top, height - viewport));
  const offset = scrolled * scale;
  const first = Math.max(0, Math.floor(offset / ROW_HEIGHT) - SPARE_ROWS);
  const end = Math.min(count, Math.ceil((offset + viewport) / ROW_HEIGHT) + SPARE_ROWS);

  return {
    scroller,
    height,
    numbers: Array.from({ length: Math.max(0, end - first) }, (_, at) => first + at),
    /** Where the first rendered row goes. */
    paddingTop: Math.max(0, scrolled + first * ROW_HEIGHT - offset),
    pageRows: Math.max(1, Math.floor(viewport / ROW_HEIGHT) - 1),
    /** Scrolls a neighbouring row just into view, and a distant one to the middle. */
    scrollToRow(number: number) {
      const element = scroller.current;
      if (!element) return;
      const room = element.clientHeight - header - ROW_HEIGHT;
      const distance = number * ROW_HEIGHT - element.scrollTop * scale;
      if (distance >= 0 && distance <= room) return;
      const near = distance >= -2 * ROW_HEIGHT && distance <= room + 2 * ROW_HEIGHT;
      const above = near ? (distance < 0 ? 0 : room) : room / 2;
      element.scrollTop = (number * ROW_HEIGHT - above) / scale;
    },
  };
}

/** How far a key moves the selection through rows; undefined for other keys. */
export function rowStep(key: string, pageRows: number): number | undefined {
  return { ArrowDown: 1, ArrowUp: -1, PageDown: pageRows, PageUp: -pageRows, End: Infinity, Home: -Infinity }[
    key
  ];
}

export const clampRow = (number: number, count: number) => Math.max(0, Math.min(count - 1, number));
