import { AppError } from "../errors";
import { MASK } from "../secrets/mask";
import { Masker } from "../secrets/masker";
import { maskXcom } from "../secrets/tree";
import { clip } from "../text/text";
import { decodeValue, isPickle, type StoredValue } from "../values/decode";
import { describeValue } from "../values/describe";
import { display, plainText } from "../values/display";
import { jsonText } from "../values/json-text";
import { TEXT_LIMIT } from "../values/limits";
import { readFrames } from "../values/parquet";
import { fromPointer, nodeAt, pointerSteps, toPointer } from "../values/path";
import type { Value } from "../values/tree";
import { DecodeError, forEachContainer, isMapping, isUnread } from "../values/tree";
import { type Decoded, packDecoded } from "../values/wire";
import { decompressWhole } from "./decompress";
import { diffStored } from "./diff";
import { damagedText } from "./summary";
import type { ValueTest } from "./value-test";
import { testTree } from "./value-test";

/** What to mask by. Null once the user has asked to reveal. */
export type Masking = { key: string; sensitiveNames: readonly string[] } | null;

export interface ValueText {
  text: string;
  truncated: boolean;
  problem?: string;
}

export interface JsonPart {
  path?: string;
  indent?: boolean;
}

/** The first slash of the pointer may be left out. */
function partAt(value: Value, typed: string): Value {
  const pointer = typed.trim().replace(/^(?=[^/])/, "/");
  const path = fromPointer(value, pointer);
  const node = nodeAt(value, path);
  if (path.length === pointerSteps(pointer).length) return node;
  const holds = isMapping(node)
    ? `has the keys ${clip(node.keys.map((key) => plainText(key)).join(", "), 300)}`
    : `is ${describeValue(node)}`;
  throw new AppError(
    "bad_parameter",
    `The value has nothing at ${pointer}. ${toPointer(value, path) || "It"} ${holds}.`,
    400,
    "path",
  );
}

async function decode(stored: StoredValue, masking: Masking): Promise<Decoded> {
  const masker = new Masker(masking?.sensitiveNames ?? []);
  const pickled = isPickle(stored.bytes);
  try {
    const value = decodeValue(stored);
    if (!stored.tail) await readFrames(value);
    return {
      value: masking ? maskXcom(value, masking.key, masker) : value,
      pickled,
      masked: masker.found > 0,
    };
  } catch (error) {
    const problem = error instanceof DecodeError ? error.message : "It is damaged.";
    const start = stored.bytes.subarray(0, TEXT_LIMIT);
    return {
      value: damagedText(start, masking?.key ?? "", masker),
      pickled,
      masked: masking !== null,
      problem,
    };
  }
}

/** Work whose cost depends on the value. `runJob` does it in a process of its own. */
export const JOBS = {
  async tree(stored: StoredValue, masking: Masking): Promise<Uint8Array> {
    return Buffer.from(packDecoded(await decode(stored, masking)));
  },

  async text(stored: StoredValue, masking: Masking): Promise<ValueText> {
    const { value, problem } = await decode(stored, masking);
    const text = problem ? clip(String(value), TEXT_LIMIT) : display(value, { limit: TEXT_LIMIT });
    return { text, truncated: text.length > TEXT_LIMIT || stored.tail !== undefined, problem };
  },

  async json(stored: StoredValue, masking: Masking, { path = "", indent }: JsonPart = {}) {
    const { value, masked, problem } = await decode(stored, masking);
    let complete = !problem;
    forEachContainer(value, (part) => {
      complete &&= !isUnread(part);
    });
    return { text: jsonText(partAt(value, path), { indent }), masked, complete };
  },

  async test(stored: StoredValue, masking: Masking, test: ValueTest) {
    const { value, masked, problem } = await decode(stored, masking);
    if (problem && test.where?.length) return null;
    return testTree(value, masking?.key ?? "", masked && (!problem || String(value).includes(MASK)), test);
  },

  diff: diffStored,

  decompress: ({ bytes }: StoredValue, suffix: string) => decompressWhole(bytes, suffix),
};

export type Jobs = typeof JOBS;
