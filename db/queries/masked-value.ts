import { getConfig } from "@/lib/config";
import { JOBS } from "@/lib/values/jobs";
import { runJob } from "@/lib/values/run-job";
import { collect, take } from "@/lib/values/stream";
import type { Value } from "@/lib/values/tree";
import { INLINE_BYTES, needsDecoding } from "@/lib/values/whole";
import { unpackDecoded } from "@/lib/values/wire";
import type { XcomRow } from "@/lib/xcom";
import { streamStoredValue } from "./stored-value";

/** For looking inside a value on the server. Undefined for one that is over 256 KB, or damaged. */
export async function maskedValue({ id, key, bytes: size }: XcomRow): Promise<Value | undefined> {
  if (size > INLINE_BYTES) return undefined;
  const bytes = await collect(take(streamStoredValue(id, undefined, INLINE_BYTES + 1), INLINE_BYTES + 1));
  if (bytes.length > INLINE_BYTES) return undefined;
  const masking = { key, sensitiveNames: getConfig().sensitiveNames };
  const packed = await (needsDecoding(bytes)
    ? runJob("tree", () => ({ bytes }), masking)
    : JOBS.tree({ bytes }, masking));
  const { value, problem } = unpackDecoded(Buffer.from(packed).toString());
  return problem ? undefined : value;
}
