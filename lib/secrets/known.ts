import type { Span } from "./masker";
import { couldBeSecret } from "./verdict";

const PREFIX_LENGTH = 5;
const MAX_LENGTH = 4096;
const SLOT_BITS = 18;

function slotAt(text: string, at: number): number {
  let hash = 0;
  for (let step = 0; step < PREFIX_LENGTH; step++)
    hash = Math.imul(hash ^ text.charCodeAt(at + step), 0x9e3779b1);
  return hash >>> (32 - SLOT_BITS);
}

/** As Python's `repr`, JSON and an address would spell it, and line by line. */
function spellingsOf(secret: string): string[] {
  if (/^[\w.-]+$/.test(secret)) return [secret];
  const json = JSON.stringify(secret).slice(1, -1);
  const repr = json.replaceAll('\\"', '"');
  const inAddress = new URLSearchParams({ s: secret }).toString().slice("s=".length);
  const afterScheme = secret.replace(/^(bearer|basic|token) /i, "");
  return [secret, json, repr, repr.replaceAll("'", "\\'"), inAddress, afterScheme, ...secret.split(/\r?\n/)];
}

/** Finds any of a set of secrets in text, at a cost that follows the text and not their number. */
export class KnownSecrets {
  /** Roughly the bytes that it holds. */
  size = 4 * 2 ** SLOT_BITS;
  private readonly secrets = new Set<string>();
  private readonly lengths = new Set<number>();
  /** By the hash of a start: a bit for the length, modulo 32, of each secret that starts so. */
  private readonly slots = new Int32Array(2 ** SLOT_BITS);

  readonly add = (secret: string): void => {
    for (const spelling of spellingsOf(secret.trim())) {
      if (spelling.length > MAX_LENGTH || this.secrets.has(spelling) || !couldBeSecret(spelling)) continue;
      this.secrets.add(spelling);
      this.lengths.add(spelling.length);
      this.size += spelling.length + 64;
      const slot = slotAt(spelling, 0);
      this.slots[slot] = (this.slots[slot] ?? 0) | (1 << spelling.length);
    }
  };

  get isEmpty(): boolean {
    return this.secrets.size === 0;
  }

  has(text: string): boolean {
    return this.secrets.has(text);
  }

  spansIn(text: string): Span[] {
    const spans: Span[] = [];
    for (let start = 0; this.secrets.size > 0 && start + PREFIX_LENGTH <= text.length; start++) {
      const bits = this.slots[slotAt(text, start)];
      if (!bits) continue;
      for (const length of this.lengths) {
        const end = start + length;
        if (bits & (1 << length) && end <= text.length && this.secrets.has(text.slice(start, end)))
          spans.push({ start, end });
      }
    }
    return spans;
  }
}
