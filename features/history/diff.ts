import { findXcom } from "@/db/queries/find-xcom";
import { streamStoredValue } from "@/db/xcoms/value";
import { diffWhole } from "@/lib/decoding/diff-whole";
import { DIFF_LIMIT, type XcomDiff } from "@/lib/diff/types";
import { AppError } from "@/lib/errors";
import { getConfig } from "@/lib/settings";
import { megabytes } from "@/lib/text/format";
import { capped, collect } from "@/lib/values/stream";

const tooLargeToDiff = () =>
  new AppError(
    "value_too_large",
    `Values over ${megabytes(DIFF_LIMIT)} are not compared by structure. Download both and compare the files.`,
    413,
  );

export async function diffXcoms(beforeId: string, afterId: string, signal?: AbortSignal): Promise<XcomDiff> {
  const load = async (id: string) => {
    const row = await findXcom(id);
    if (row.bytes > DIFF_LIMIT) throw tooLargeToDiff();
    const chunks = capped(streamStoredValue(id, signal, DIFF_LIMIT + 1), DIFF_LIMIT, tooLargeToDiff);
    return { row, value: { key: row.key, bytes: await collect(chunks) } };
  };
  const [before, after] = await Promise.all([load(beforeId), load(afterId)]);
  const diff = await diffWhole(before.value, after.value, getConfig().sensitiveNames);
  return { before: before.row, after: after.row, ...diff };
}
