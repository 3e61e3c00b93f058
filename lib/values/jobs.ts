import { decompressWhole } from "../store/decompress";
import { decodeValue, isPickle, type StoredValue } from "./decode";
import { display } from "./display";
import { jsonText } from "./json-text";
import { TEXT_LIMIT } from "./limits";
import { maskXcom } from "./mask";
import { readFrames } from "./parquet";
import { Secrets } from "./secrets";
import { damagedText, findInValue } from "./summary";
import { DecodeError, forEachContainer, isUnread, type Value } from "./tree";
import { clip } from "./write";

/** What to mask by. Null once the user has asked to reveal. */
export type Masking = { key: string; sensitiveNames: readonly string[] } | null;

/** A value as the viewer receives it. With `problem` it could not be decoded, and `value` is its raw start. */
export interface Decoded {
  value: Value;
  pickled: boolean;
  /** Whether anything was hidden. */
  masked: boolean;
  problem?: string;
}

export interface ValueText {
  text: string;
  truncated: boolean;
  problem?: string;
}

async function decode(stored: StoredValue, masking: Masking): Promise<Decoded> {
  const secrets = new Secrets(masking?.sensitiveNames ?? []);
  const pickled = isPickle(stored.bytes);
  try {
    const value = decodeValue(stored);
    if (!stored.tail) await readFrames(value);
    return {
      value: masking ? maskXcom(value, masking.key, secrets) : value,
      pickled,
      masked: secrets.found > 0,
    };
  } catch (error) {
    const problem = error instanceof DecodeError ? error.message : "It is damaged.";
    const start = stored.bytes.subarray(0, TEXT_LIMIT);
    return {
      value: damagedText(start, masking?.key ?? "", secrets),
      pickled,
      masked: masking !== null,
      problem,
    };
  }
}

/** Work whose cost depends on the value. `runJob` does it in a process of its own. */
export const JOBS = {
  async tree(stored: StoredValue, masking: Masking): Promise<Uint8Array> {
    return Buffer.from(JSON.stringify(await decode(stored, masking)));
  },

  async text(stored: StoredValue, masking: Masking): Promise<ValueText> {
    const { value, problem } = await decode(stored, masking);
    const text = problem ? clip(String(value), TEXT_LIMIT) : display(value, { limit: TEXT_LIMIT });
    return { text, truncated: text.length > TEXT_LIMIT || stored.tail !== undefined, problem };
  },

  async json(stored: StoredValue, masking: Masking) {
    const { value, masked, problem } = await decode(stored, masking);
    let complete = !problem;
    forEachContainer(value, (part) => {
      complete &&= !isUnread(part);
    });
    return { text: jsonText(value), masked, complete };
  },

  find: async (stored: StoredValue, ...rest: [key: string, needle: string, names: readonly string[]]) =>
    findInValue(stored, ...rest),

  decompress: ({ bytes }: StoredValue, suffix: string) => decompressWhole(bytes, suffix),
};

export type Jobs = typeof JOBS;
