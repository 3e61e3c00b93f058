"use client";

import { formatTime } from "@/lib/time";
import { usePreferences } from "./preferences";

/** In the zone chosen in the header. The tooltip has every digit. */
export function Time({ iso, withZone = false }: { iso: string; withZone?: boolean }) {
  const [{ zone }] = usePreferences();
  return (
    <time dateTime={iso} title={iso} className="whitespace-nowrap tabular-nums">
      {withZone ? `${formatTime(iso, zone)} ${zone}` : formatTime(iso, zone)}
    </time>
  );
}
