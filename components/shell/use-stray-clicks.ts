import { useEffect } from "react";

const DOUBLE_CLICK = { ms: 700, pixels: 8 };

/** The first click of a double click opens a dialog, and the second must not press what has appeared under it. */
export function useStrayClicks(): void {
  useEffect(() => {
    let first: MouseEvent | undefined;
    const follows = (second: MouseEvent, { target, timeStamp, clientX, clientY }: MouseEvent) =>
      second.target !== target &&
      second.timeStamp - timeStamp < DOUBLE_CLICK.ms &&
      Math.hypot(second.clientX - clientX, second.clientY - clientY) < DOUBLE_CLICK.pixels;
    function onClick(event: MouseEvent) {
      // A click made with the keyboard has no count.
      if (event.detail === 0) return;
      if (first && follows(event, first) && (event.target as Element).closest("[role=dialog]")) {
        event.preventDefault();
        event.stopPropagation();
      } else first = event;
    }
    addEventListener("click", onClick, true);
    return () => removeEventListener("click", onClick, true);
  }, []);
}
