/** What differs is decided on the real values, and what is said of it comes from the masked ones alone. */

import { hash } from "node:crypto";
import { MASK } from "../secrets/mask";
import { display, quote } from "../values/display";
import { accessor } from "../values/python";
import { type Container, type Frame, isContainer, mapping, typeName, type Value } from "../values/tree";
import { alignByName, alignLists, type Pair } from "./align";
import { canonical, isUnordered, placesByKey, shapeOf } from "./canonical";
import type { Change, Diff, Side } from "./models";
import { diffText, visible } from "./text";

/** A value and its masked copy, which has the same shape down to whatever is hidden. */
export interface Compared<T extends Value = Value> {
  real: T;
  shown: T;
}

const MAX_CHANGES = 500;
const SIDE_LENGTH = 300;
const LEAD = 40;
const TEXT_BUDGET_MS = 2000;
const BY_POSITION = "A list has too many differences to find insertions, so it is compared by position.";

/** Stands for an item in little memory. */
function markOf(value: Value): string | number {
  if (typeof value === "number") return value;
  return hash("sha1", canonical(value), "base64");
}

const isLong = (text: string) => text.length > 2 * LEAD || text.includes("\n");

const opens = (node: Compared): node is Compared<Container> =>
  isContainer(node.real) && isContainer(node.shown);

const child = ({ real, shown }: Compared<Container>, at: number): Compared => ({
  real: real.items[at] ?? null,
  shown: shown.items[at] ?? null,
});

/** Where to start showing two long strings so that their first difference is in view. */
function startOfInterest(a?: Value, b?: Value): number {
  if (typeof a !== "string" || typeof b !== "string") return 0;
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return at > SIDE_LENGTH / 2 ? at - LEAD : 0;
}

function side({ real, shown }: Compared, start: number): Side {
  if (shown === MASK && real !== MASK) return { type: null, text: quote(MASK) };
  const inView = start > 0 && typeof shown === "string" ? `…${shown.slice(start)}` : shown;
  return { type: typeName(shown), text: visible(display(inView, { limit: SIDE_LENGTH })) };
}

function columnTypes({ real, shown }: Compared<Frame>): Compared {
  const [realTypes = null, shownTypes = null] = [real, shown].map(({ columns }) =>
    mapping(
      columns.map(({ name }) => name),
      columns.map(({ type }) => type),
    ),
  );
  return { real: realTypes, shown: shownTypes };
}

const isFrame = (node: Compared<Container>): node is Compared<Frame> => node.real.kind === "frame";

export function diffValues(first: Compared, second: Compared): Diff {
  const diff: Diff = { changes: [], counts: { added: 0, removed: 0, changed: 0 }, notes: [] };

  // Past this, the remaining strings show their first difference only.
  const deadline = performance.now() + TEXT_BUDGET_MS;

  function record(path: string, before?: Compared, after?: Compared): void {
    const kind = before && after ? "changed" : after ? "added" : "removed";
    diff.counts[kind]++;
    if (diff.changes.length >= MAX_CHANGES) return;
    const start = startOfInterest(before?.shown, after?.shown);
    const change: Change = {
      kind,
      path,
      before: before && side(before, start),
      after: after && side(after, start),
    };
    if (before && after && canonical(before.shown) === canonical(after.shown)) change.secret = true;
    const [was, now] = [before?.shown, after?.shown];
    if (typeof was === "string" && typeof now === "string" && !change.secret && [was, now].some(isLong))
      if (performance.now() < deadline) Object.assign(change, diffText(was, now));
    diff.changes.push(change);
  }

  function pairsOf(a: Container, b: Container): Iterable<Pair> {
    if (a.kind === "mapping" && b.kind === "mapping") return alignByName(placesByKey(a), placesByKey(b));
    const [before, after] = [a.items.map(markOf), b.items.map(markOf)];
    const places = (items: (string | number)[]) => new Map(items.map((item, at) => [item, at]));
    if (isUnordered(a)) return alignByName(places(before), places(after));
    const { pairs, gaveUp } = alignLists(before, after);
    if (gaveUp && !diff.notes.includes(BY_POSITION)) diff.notes.push(BY_POSITION);
    return pairs;
  }

  function compare(path: string, a: Compared, b: Compared): void {
    if (!opens(a) || !opens(b) || shapeOf(a.real) !== shapeOf(b.real)) {
      if (canonical(a.real) !== canonical(b.real)) record(path, a, b);
      return;
    }
    if (isFrame(a) && isFrame(b)) compare(`${path}.dtypes`, columnTypes(a), columnTypes(b));
    for (const [x, y] of pairsOf(a.real, b.real)) {
      const step = y === undefined ? accessor(a.shown, x ?? 0) : accessor(b.shown, y);
      const inner = isUnordered(a.real) ? path : path + step;
      const [before, after] = [x === undefined ? x : child(a, x), y === undefined ? y : child(b, y)];
      if (before !== undefined && after !== undefined) compare(inner, before, after);
      else record(inner, before, after);
    }
  }

  compare("", first, second);
  return diff;
}
