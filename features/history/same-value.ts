import { createHash } from "node:crypto";
import type { XcomRow } from "@/lib/airflow/models";
import { lacksValue } from "@/lib/airflow/xcom";
import { canonical } from "@/lib/diff/canonical";
import type { Found, Source } from "@/lib/source";
import { decodeValue } from "@/lib/values/decode";

type Compared = Pick<Found, "row" | "whole">;

function meansTheSame(a: Uint8Array, b: Uint8Array): boolean {
  try {
    return canonical(decodeValue({ bytes: a })) === canonical(decodeValue({ bytes: b }));
  } catch {
    return false;
  }
}

/** Whether two values are the same, if their rows are enough to tell. */
export function sameAtAGlance(a: Compared, b: Compared): boolean | undefined {
  if (a.whole && b.whole) return Buffer.compare(a.whole, b.whole) === 0 || meansTheSame(a.whole, b.whole);
  const sized = !a.row.bytesEstimated && !b.row.bytesEstimated;
  return sized && a.row.bytes !== b.row.bytes ? false : undefined;
}

async function digestOf(source: Source, { id }: XcomRow): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of source.value(id)) hash.update(chunk);
  return hash.digest("hex");
}

/** Large values are compared byte for byte. */
export async function sameValue(source: Source, a: Compared, b: Compared): Promise<boolean> {
  // One that cannot be read cannot be shown to be the same.
  if (lacksValue(a.row) || lacksValue(b.row)) return false;
  return (
    sameAtAGlance(a, b) ??
    source.fast.sameBytes?.(a.row, b.row) ??
    (await digestOf(source, a.row)) === (await digestOf(source, b.row))
  );
}
