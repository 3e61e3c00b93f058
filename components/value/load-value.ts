import { MASK } from "@/lib/secrets/mask";
import { apiUrl } from "@/lib/url";
import { openEnvelope } from "@/lib/values/envelopes";
import { parseJson } from "@/lib/values/json";
import { CUT_MARK } from "@/lib/values/limits";
import { DecodeError, isSequence } from "@/lib/values/tree";
import { type Decoded, unpackDecoded } from "@/lib/values/wire";
import { fetchOk } from "../ui/use-api";

/** Which value, and in what form. */
export interface ValueSource {
  id: string;
  reveal: boolean;
  /** The object that the row refers to, rather than the row. */
  fromStore: boolean;
}

export interface LoadedValue extends Decoded {
  /** The stored JSON text, when that is what the server sent. */
  text?: string;
  /** The row refers to an object that the server can load. */
  inStore: boolean;
  /** Only the start is here: the rest is on its way, or is past the limit. */
  partial?: "loading" | "too large";
}

const FIRST_SCREEN_LENGTH = 48_000;
const FRAME_CLASS = /"__classname__": ?"pandas\.(core\.frame\.)?DataFrame"/;

export function valueUrl(
  { id, reveal, fromStore }: ValueSource,
  part: "raw" | "content",
  decode = false,
): string {
  const params = { reveal: reveal ? 1 : null, source: fromStore ? "store" : null, decode: decode ? 1 : null };
  return apiUrl(`/api/xcoms/{id}/${part}`, { id, ...params });
}

function fromJson(text: string, partial: boolean): Decoded & { text: string } {
  const common = { text, pickled: false, masked: text.includes(MASK) };
  try {
    const value = parseJson(text, { partial, revive: openEnvelope });
    // Half a record would keep a list from being a table.
    if (partial && isSequence(value) && value.items.length > 1) value.items.pop();
    return { ...common, value };
  } catch (error) {
    return {
      ...common,
      value: text,
      problem: error instanceof DecodeError ? error.message : "It is damaged.",
    };
  }
}

/** The start of a long value as soon as that has arrived, and then all of it. */
export async function* loadValue(
  source: ValueSource,
  signal: AbortSignal,
  decode = false,
): AsyncGenerator<LoadedValue> {
  const response = await fetchOk(valueUrl(source, "content", decode), signal);
  const inStore = response.headers.get("X-Value-In-Store") === "true";
  if (response.headers.get("X-Value-Format") === "tree" || !response.body)
    return yield { ...unpackDecoded(await response.text()), inStore };

  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  let start: LoadedValue | undefined;
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    text += piece.value;
    if (start || text.length < FIRST_SCREEN_LENGTH) continue;
    start = { ...fromJson(text.slice(0, FIRST_SCREEN_LENGTH), true), inStore, partial: "loading" };
    yield start;
  }
  if (start && text.endsWith(CUT_MARK)) return yield { ...start, partial: "too large" };
  if (text.endsWith(CUT_MARK))
    return yield { ...fromJson(text.slice(0, -1), true), inStore, partial: "too large" };
  // The server looks for DataFrames only near the start.
  if (FRAME_CLASS.test(text)) return yield* loadValue(source, signal, true);
  yield { ...fromJson(text, false), inStore };
}
