/** Text that a task compressed and wrote as base64, to fit more into an XCom. */
import { Decompress } from "fflate";

/** In base64, gzip starts with `H4sI`, and zlib with one of four pairs, by its level. */
const START = "(?:H4sI|e[AFJN])";
export const PACKED = new RegExp(
  String.raw`(?<![\w+/-])${START}[\w+/-]{14,}(?:\r?\n[\w+/-]{2,})*={0,2}`,
  "g",
);

/** Longer text is not unpacked on the server, and neither is text that expands to more. */
export const MAX_PACKED_LENGTH = 2 ** 20;
const MAX_UNPACKED_BYTES = 4 * 2 ** 20;
/** A page of small values must not cost 50 times the limit. JSON shrinks about tenfold. */
const MAX_RATIO = 200;
/** Deflate expands at most about a thousandfold, which bounds what one step can add. */
const STEP_BYTES = 256;

export interface Unpacked {
  format: "gzip" | "zlib";
  text: string;
  /** It expands past the limit, and `text` is empty. */
  tooLarge: boolean;
}

function bytesOf(base64: string): Uint8Array {
  const digits = base64.replace(/[\s=]/g, "").replaceAll("-", "+").replaceAll("_", "/");
  const binary = atob(digits.length % 4 === 1 ? digits.slice(0, -1) : digits);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/** As much as there is, so the start of a longer text works too. Undefined for what is not compressed text. */
export function unpack(base64: string, limit?: number): Unpacked | undefined {
  const most = limit ?? Math.min(MAX_UNPACKED_BYTES, base64.length * MAX_RATIO);
  const format = base64.startsWith("H") ? "gzip" : "zlib";
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let [text, size] = ["", 0];
  const stream = new Decompress((bytes) => {
    size += bytes.length;
    text += decoder.decode(bytes, { stream: true });
  });
  try {
    const bytes = bytesOf(limit ? base64 : base64.slice(0, MAX_PACKED_LENGTH));
    for (let at = 0, step = STEP_BYTES; at < bytes.length && size <= most; at += step) {
      step = Math.max(STEP_BYTES, (most - size) >> 10);
      stream.push(bytes.subarray(at, at + step), false);
    }
  } catch {
    return undefined;
  }
  if (size > most || (!limit && base64.length > MAX_PACKED_LENGTH))
    return { format, text: "", tooLarge: true };
  return text === "" ? undefined : { format, text, tooLarge: false };
}

const WHOLE = new RegExp(String.raw`^${START}[\w+/\r\n-]{14,}={0,2}\s*$`);

/** Whether a string is nothing but compressed text, judging by its start. */
export const isPacked = (text: string) =>
  WHOLE.test(text.slice(0, 4096)) && unpack(text.slice(0, 4096)) !== undefined;

/** Stands before the masked text that takes the place of compressed text with a secret in it. */
export const unpackedLabel = ({ format }: Pick<Unpacked, "format">) =>
  `(base64 of ${format}, unpacked to be masked) `;
export const UNPACKED_LABEL = /^\(base64 of (gzip|zlib), unpacked to be masked\) /;

/** How stored JSON starts a string of compressed text. A database matches these in any case. */
export const PACKED_STARTS = ['"H4sI', '"eA', '"eF', '"eJ', ...[..."opqr"].map((letter) => `"eN${letter}`)];
