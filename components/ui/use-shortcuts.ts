"use client";

import { useEffect, useEffectEvent } from "react";

/** Page-wide keys. They stay out of the way of typing, dialogs, menus and anything that handled the key itself. */
export function useShortcuts(handlers: Record<string, (event: KeyboardEvent) => unknown>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const busy =
      (event.target as Element).closest("input, textarea, select") ||
      document.querySelector("dialog[open], :popover-open");
    if (busy || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const handler = handlers[event.key];
    // A handler answers false to leave the key to the browser.
    if (handler && handler(event) !== false) event.preventDefault();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    window.addEventListener("keydown", listener);
    return () => window.removeEventListener("keydown", listener);
  }, []);
}
