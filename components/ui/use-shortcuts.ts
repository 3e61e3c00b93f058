"use client";

import { useEffect, useEffectEvent } from "react";

/** Page-wide keys; `Mod+` is Ctrl or ⌘. They stay out of the way of typing, dialogs, menus and anything that handled the key itself. */
export function useShortcuts(handlers: Record<string, (event: KeyboardEvent) => unknown>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const modified = event.ctrlKey || event.metaKey;
    const typing = !modified && (event.target as Element).closest("input, textarea, select");
    if (
      typing ||
      event.defaultPrevented ||
      event.altKey ||
      document.querySelector("[role=dialog]:not([hidden])")
    )
      return;
    const handler = handlers[modified ? `Mod+${event.key}` : event.key];
    // A handler answers false to leave the key to the browser.
    if (handler && handler(event) !== false) event.preventDefault();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    window.addEventListener("keydown", listener);
    return () => window.removeEventListener("keydown", listener);
  }, []);
}
