/** Where two long strings differ: by line, and inside changed lines by word. */

import { diffArrays } from "diff";
import type { Passage, TextPart } from "./models";

const MAX_PASSAGES = 100;
const MAX_PART_LENGTH = 300;
const CONTEXT_LENGTH = 30;
/** More edits than this take longer to find than they are worth. */
const BOUNDED = { maxEditLength: 1000 };

const INVISIBLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]|[^\P{Zs} ]/gu;
const NAMED: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** With escapes for the characters that take no room or look like a plain space. */
export const visible = (text: string) =>
  text.replace(INVISIBLE, (character) => {
    const hex = character.codePointAt(0)?.toString(16) ?? "";
    return NAMED[character] ?? (hex.length > 4 ? `\\U${hex.padStart(8, "0")}` : `\\u${hex.padStart(4, "0")}`);
  });

const linesOf = (text: string) => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
const wordsOf = (text: string) => text.match(/[\p{L}\p{M}\p{N}_]{1,40}|./gsu) ?? [];

function edits(before: string[], after: string[]) {
  const whole = [
    { removed: true, added: false, value: before },
    { removed: false, added: true, value: after },
  ];
  return diffArrays(before, after, BOUNDED) ?? whole;
}

function shortened(text: string, head: number, tail: number): string {
  return text.length <= head + tail + 1 ? text : `${text.slice(0, head)}…${text.slice(text.length - tail)}`;
}

function partsOf(before: string, after: string): TextPart[] {
  const found = edits(wordsOf(before), wordsOf(after));
  return found.map(({ added, removed, value }, at): TextPart => {
    const text = value.join("");
    if (!added && !removed) {
      const [head = 0, tail = 0] = [at > 0, at < found.length - 1].map((beside) =>
        beside ? CONTEXT_LENGTH : 0,
      );
      return {
        kind: "same",
        text: visible(shortened(text.replace(/\n$/, at < found.length - 1 ? "\n" : ""), head, tail)),
      };
    }
    const shown = visible(shortened(text, MAX_PART_LENGTH, 0));
    return {
      kind: added ? "added" : "removed",
      text: shown.replace(/^ +$/, (spaces) => "·".repeat(spaces.length)),
    };
  });
}

export function diffText(before: string, after: string): { passages: Passage[]; passageCount: number } {
  const blocks: { line: number; before: string[]; after: string[] }[] = [];
  let line = 1;
  let open: (typeof blocks)[number] | undefined;
  for (const { added, removed, value } of edits(linesOf(before), linesOf(after))) {
    if (!added && !removed) open = undefined;
    else {
      if (!open) blocks.push({ line, before: [], after: [] });
      open = blocks.at(-1);
      if (open) open[added ? "after" : "before"] = value;
    }
    if (!removed) line += value.length;
  }
  // As many lines on each side are lines that were changed, each by itself.
  const pairs = blocks.flatMap(({ line, before, after }) =>
    before.length === after.length
      ? before
          .map((text, at) => ({ line: line + at, was: text, now: after[at] ?? "" }))
          .filter(({ was, now }) => was !== now)
      : [{ line, was: before.join(""), now: after.join("") }],
  );
  const passages = pairs
    .slice(0, MAX_PASSAGES)
    .map(({ line, was, now }) => ({ line, parts: partsOf(was, now) }));
  return { passages, passageCount: pairs.length };
}
