/** What a string holds in another form: JSON, or compressed text. */
import { openEnvelope } from "./envelopes";
import { parseJsonText } from "./json";
import { isPacked, UNPACKED_LABEL, type Unpacked, unpack } from "./packed";
import type { Value } from "./tree";

export interface Inner {
  /** Absent when it expands past the limit. */
  value?: Value;
  compression?: Unpacked["format"];
}

const parsed = (text: string) => parseJsonText(text, { revive: openEnvelope });

/** `limit` is how far compressed text may expand, where that is not the server's limit. */
export function innerOf(text: string, limit?: number): Inner | undefined {
  const [label, format] = UNPACKED_LABEL.exec(text) ?? [];
  const unpacked = label
    ? { format: format as Unpacked["format"], text: text.slice(label.length), tooLarge: false }
    : isPacked(text) && unpack(text, limit);
  if (unpacked)
    return {
      compression: unpacked.format,
      value: unpacked.tooLarge ? undefined : (parsed(unpacked.text) ?? unpacked.text),
    };
  const value = parsed(text);
  return value === undefined ? undefined : { value };
}
