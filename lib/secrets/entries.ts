/** Name and value as two members of a printed dict, call, YAML item or XML element, in any order. */
import type { Masker } from "./masker";
import { entrySecrecy } from "./neighbours";
import { contentOf, matchAt, type Printed, printedAt, spanOf, type ValueSpan } from "./printed";

/** How far from its name a value is looked for, in text. */
export const ENTRY_REACH = 64 * 1024;

/** Just inside the bracket around this place. Outside any, the start of the lines that belong together. */
function groupStart(text: string, from: number, floor: number): number {
  let depth = 0;
  for (let at = from - 1; at >= floor; at--) {
    const character = text.charAt(at);
    if (character === '"' || character === "'") at = openingQuote(text, at, floor);
    else if (")]}".includes(character)) depth++;
    else if ("([{".includes(character) && --depth < 0) return at + 1;
    else if (character === "\n" && depth === 0 && startsAfresh(text, at)) return at + 1;
  }
  return floor;
}

function backslashesBefore(text: string, at: number): number {
  let count = 0;
  while (text[at - count - 1] === "\\") count++;
  return count;
}

/** An apostrophe, which has no partner on its line, stands for itself. */
function openingQuote(text: string, closing: number, floor: number): number {
  for (let at = closing - 1; at >= floor && text[at] !== "\n"; at--) {
    if (text[at] === text[closing] && backslashesBefore(text, at) <= backslashesBefore(text, closing) % 2)
      return at;
  }
  return closing;
}

const startsAfresh = (text: string, lineBreak: number) =>
  !/[\s"'<)\]}]/.test(text.charAt(lineBreak + 1)) && !/[,([{]/.test(text.charAt(lineBreak - 1));

interface Member {
  key: string;
  quote: string;
  value: Printed;
}

const KEY =
  /(\\{0,15}["'])([^"'\\\n]{1,80})\1\s{0,64}:\s{0,64}|([\w.-]{1,80})(?:[ \t]?[:=][ \t]{0,64})|--([\w-]{1,80}) +|<([\w-]{1,80})>/y;
const IN_ELEMENT = /[^<\n]+/y;
const BARE = /[^\s,;)\]}]+/y;
const FILLER = /[^\n([{)\]}"'\w<\\-]+|[\w.-]+|[^)\]}]/y;

/** The members from `start` to the end of their group, and where that is. */
function membersFrom(text: string, start: number, limit: number): { members: Member[]; end: number } {
  const members: Member[] = [];
  let at = start;
  while (at < limit && !(text[at] === "\n" && startsAfresh(text, at))) {
    const [label = "", quote = "", quoted, plain, flag, element] = matchAt(KEY, text, at) ?? [];
    const isValue = label || /["'([{\\]/.test(text.charAt(at));
    const value = isValue ? printedAt(text, at + label.length, element ? IN_ELEMENT : BARE) : undefined;
    const isChild = element && text[at + label.length] === "<";
    if (label && value && !isChild)
      members.push({ key: quoted ?? plain ?? flag ?? element ?? "", quote, value });
    const next = (!isChild && value?.next) || at + (label || matchAt(FILLER, text, at)?.[0] || "").length;
    if (next === at) break;
    at = next;
  }
  return { members, end: at };
}

/** Where no bracket parts one entry from the next, a key that comes again does. */
function entriesOf(members: Member[]): Member[][] {
  const entries: Map<string, Member>[] = [];
  for (const member of members) {
    if (entries.at(-1)?.has(member.key) ?? true) entries.push(new Map());
    entries.at(-1)?.set(member.key, member);
  }
  return entries.map((entry) => [...entry.values()]);
}

/** Reads each group of a text once, however many sensitive names it holds. */
export class Entries {
  private readonly seen = new Set<number>();
  /** Text without structure could otherwise be read again for each name in it. */
  private allowance: number;

  constructor(
    private readonly text: string,
    private readonly masker: Masker,
  ) {
    this.allowance = 8 * (text.length + ENTRY_REACH);
  }

  /** `keyStart` is where the member that holds the name begins, and `nameStart` the name inside it. */
  spansAround(keyStart: number, nameStart: number): ValueSpan[] {
    const { text, masker } = this;
    if (this.seen.has(nameStart)) return [];
    const reach = this.allowance > 0 ? ENTRY_REACH : 256;
    const start = groupStart(text, keyStart, Math.max(0, keyStart - reach));
    const limit = Math.min(text.length, keyStart + reach);
    let group = membersFrom(text, start, limit);
    // A stray quote or bracket has misled the way back.
    if (!group.members.some(({ value }) => value.start === nameStart))
      group = membersFrom(text, keyStart, limit);
    this.allowance -= Math.max(group.end, keyStart) - start;
    for (const { value } of group.members) this.seen.add(value.start);
    return entriesOf(group.members).flatMap((entry) => {
      const keys = entry.map(({ key }) => key);
      const texts = entry.map(({ value }) => (value.kind === "compound" ? null : contentOf(text, value)));
      const secrecyOf = entrySecrecy(keys, texts, masker.names);
      return entry.flatMap(({ key, quote, value }) => {
        const secrecy = secrecyOf?.(key);
        return secrecy ? spanOf(text, value, this.allowance > 0 ? secrecy : "certain", masker, quote) : [];
      });
    });
  }
}
