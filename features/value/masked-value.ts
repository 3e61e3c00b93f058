import type { XcomRow } from "@/lib/airflow/models";
import { JOBS } from "@/lib/decoding/jobs";
import { runJob } from "@/lib/decoding/run-job";
import { INLINE_BYTES, needsDecoding } from "@/lib/decoding/whole";
import type { Context } from "@/lib/operations/operation";
import type { Value } from "@/lib/values/tree";
import { unpackDecoded } from "@/lib/values/wire";
import { valueStart } from "./whole-value";

/** For looking inside a value on the server. Undefined for one that is over 256 KB, or damaged. */
export async function maskedValue(
  { source, settings }: Context,
  { id, key, bytes: size }: XcomRow,
): Promise<Value | undefined> {
  if (size > INLINE_BYTES) return undefined;
  const bytes = await valueStart(source, id, INLINE_BYTES + 1);
  if (bytes.length > INLINE_BYTES) return undefined;
  const masking = { key, sensitiveNames: settings.sensitiveNames };
  const packed = await (needsDecoding(bytes)
    ? runJob("tree", () => ({ bytes }), masking)
    : JOBS.tree({ bytes }, masking));
  const { value, problem } = unpackDecoded(Buffer.from(packed).toString());
  return problem ? undefined : value;
}
