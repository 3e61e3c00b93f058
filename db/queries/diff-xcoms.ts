import { getConfig } from "@/lib/config";
import { DIFF_LIMIT, type XcomDiff } from "@/lib/diff/types";
import { diffWhole } from "@/lib/diff/whole";
import { AppError } from "@/lib/errors";
import { megabytes } from "@/lib/format";
import { capped, collect } from "@/lib/values/stream";
import { findXcom } from "./find-xcom";
import { streamStoredValue } from "./stored-value";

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
