import { streamStoredValue } from "@/db/xcoms/value";
import type { XcomRow } from "@/lib/airflow/xcom";
import { JOBS } from "@/lib/decoding/jobs";
import { runJob } from "@/lib/decoding/run-job";
import { INLINE_BYTES, needsDecoding } from "@/lib/decoding/whole";
import { getConfig } from "@/lib/settings";
import { collect, take } from "@/lib/values/stream";
import type { Value } from "@/lib/values/tree";
import { unpackDecoded } from "@/lib/values/wire";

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
