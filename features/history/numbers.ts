import { Masker } from "@/lib/secrets/masker";
import { maskXcom } from "@/lib/secrets/tree";
import { decodeValue } from "@/lib/values/decode";
import { accessor } from "@/lib/values/python";
import { isContainer, numberText, type Value } from "@/lib/values/tree";

const MAX_NUMBERS = 40;
const MAX_VISITS = 2000;

/** The numbers of a value by path, shallowest first, so that a long list does not crowd out its neighbours. */
export function numbersIn(bytes: Uint8Array, key: string, sensitiveNames: readonly string[]) {
  const numbers: [string, string][] = [];
  let root: Value;
  try {
    root = maskXcom(decodeValue({ bytes }), key, new Masker(sensitiveNames));
  } catch {
    return {};
  }
  const queue: [string, Value][] = [["", root]];
  for (const [path, value] of queue) {
    const digits = numberText(value);
    if (digits !== null && numbers.push([path, digits]) === MAX_NUMBERS) break;
    if (!isContainer(value)) continue;
    for (let at = 0; at < value.items.length && queue.length < MAX_VISITS; at++)
      queue.push([path + accessor(value, at), value.items[at] ?? null]);
  }
  return Object.fromEntries(numbers);
}
