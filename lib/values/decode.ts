import { openEnvelope } from "./envelopes";
import { parseJson } from "./json";
import { decodePickle } from "./pickle/decode";
import { field, isMapping, type Mapping, mapping, type Value } from "./tree";

/**
 * The stored JSON text as UTF-8, or a pickle. With `tail`, `bytes` is only the start of a longer value
 * and `tail` its end, where jsonb and MySQL put an envelope's class name.
 */
export type StoredValue = { bytes: Uint8Array; tail?: Uint8Array };

/** How such an envelope begins. */
export const CLASS_LAST = '{"__data__"';
const PICKLE_MARK = 0x80;
const CLASS_AT_END = /"__version__": ?\d+, ?"__classname__": ?"([\w.]+)"\s*\}\s*$/;

export const isPickle = (bytes: Uint8Array) => bytes[0] === PICKLE_MARK;

const utf8 = new TextDecoder();

export const textOf = (bytes: Uint8Array) => utf8.decode(bytes);

function decodeStart(start: string, tail: string): Value {
  const value = parseJson(start, { partial: true, revive: openEnvelope });
  const className = CLASS_AT_END.exec(tail)?.[1];
  const data = field(value, "__data__");
  if (!className || data === undefined || !isMapping(value)) return value;
  const envelope: Mapping = mapping(["__classname__", "__version__", "__data__"], [className, 0, data]);
  return openEnvelope(envelope);
}

/** Not yet masked, and with the rows of DataFrames unread. Throws `DecodeError`. */
export function decodeValue({ bytes, tail }: StoredValue): Value {
  if (isPickle(bytes)) return decodePickle(bytes, tail);
  if (tail) return decodeStart(textOf(bytes), textOf(tail));
  // The column is nullable, and Airflow reads SQL's NULL as None.
  return bytes.length === 0 ? null : parseJson(textOf(bytes), { revive: openEnvelope });
}
