"use client";

import type { Slip } from "@/lib/conditions/slips";

/** The conditions as typed, with the name put right. */
const mended = (texts: string[], { typed, meant }: Slip) =>
  texts.map((text) =>
    text.replace(
      new RegExp(`(?<![\\p{L}\\p{N}_])${RegExp.escape(typed)}(?![\\p{L}\\p{N}_])`, "u"),
      () => meant,
    ),
  );

export function SlipNotice({
  slip,
  where,
  onMend,
}: {
  slip?: Slip;
  where: string[];
  onMend(where: string[]): void;
}) {
  if (!slip) return null;
  return (
    <p role="status">
      No recent value has <code>{slip.typed}</code>. Did you mean{" "}
      <button type="button" className="link font-mono" onClick={() => onMend(mended(where, slip))}>
        {slip.meant}
      </button>
      ?
    </p>
  );
}
