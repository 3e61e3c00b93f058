import { type Compared, diffValues } from "../diff/diff";
import type { Diff } from "../diff/models";
import { Masker } from "../secrets/masker";
import { maskXcom } from "../secrets/tree";
import { decodeValue, type StoredValue } from "../values/decode";
import { TEXT_LIMIT } from "../values/limits";
import { readFrames } from "../values/parquet";
import { atom } from "../values/tree";
import { damagedText } from "./summary";

export interface KeyedValue extends StoredValue {
  key: string;
}

/** Decodes, masks and compares. Its cost follows the values, so callers go through `diffWhole`. */
export async function diffStored(
  before: StoredValue,
  beforeKey: string,
  after: KeyedValue,
  sensitiveNames: readonly string[],
): Promise<Diff> {
  const masker = new Masker(sensitiveNames);
  let damaged = false;
  const open = async ({ bytes, key }: KeyedValue): Promise<Compared> => {
    try {
      const real = decodeValue({ bytes });
      await readFrames(real);
      return { real, shown: maskXcom(real, key, masker) };
    } catch {
      damaged = true;
      const real = atom("unknown", Buffer.from(bytes).toString("latin1"));
      return { real, shown: damagedText(bytes.subarray(0, TEXT_LIMIT), key, masker) };
    }
  };
  const diff = diffValues(await open({ ...before, key: beforeKey }), await open(after));
  if (damaged) diff.notes.push("A value cannot be decoded, so it is compared as stored.");
  if (diff.changes.length === 0 && Buffer.compare(before.bytes, after.bytes) !== 0)
    diff.notes.push("They are stored differently, for example with keys in another order.");
  return diff;
}
