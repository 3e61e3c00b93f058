import type { XcomRow } from "@/lib/airflow/models";
import { JOBS } from "@/lib/decoding/jobs";
import { runJob } from "@/lib/decoding/run-job";
import { INLINE_BYTES, needsDecoding } from "@/lib/decoding/whole";
import type { Context } from "@/lib/operations/operation";
import { collect, take } from "@/lib/values/stream";
import type { Value } from "@/lib/values/tree";
import { unpackDecoded } from "@/lib/values/wire";
import type { OpenValue } from "./serve";
import { findObject, openObject } from "./store/open";

/**
 * For looking inside a value on the server, as a task gets it: one in the object store is loaded.
 * Undefined for one that is damaged, or over the limit.
 */
export async function maskedValue(
  { source, settings, signal }: Context,
  { id, key, type, bytes: size }: XcomRow,
  { limit = INLINE_BYTES, reveal = false } = {},
): Promise<Value | undefined> {
  if (size > limit) return undefined;
  const inRow: OpenValue = (atMost) => source.value(id, atMost);
  const object = type === "str" && (await findObject(inRow, settings.xcomStore));
  const bytes = await collect(
    take((object ? await openObject(object, signal) : inRow)(limit + 1), limit + 1),
  );
  if (bytes.length > limit) return undefined;
  const masking = reveal ? null : { key, sensitiveNames: settings.sensitiveNames };
  const isHeavy = bytes.length > INLINE_BYTES || needsDecoding(bytes);
  const packed = await (isHeavy ? runJob(signal, "tree", { bytes }, masking) : JOBS.tree({ bytes }, masking));
  const { value, problem } = unpackDecoded(Buffer.from(packed).toString());
  return problem ? undefined : value;
}
