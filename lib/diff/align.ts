import { diffArrays } from "diff";

/** The places of two items that differ. One without the other was removed or added. */
export type Pair = [before: number | undefined, after: number | undefined];

/** Finding more insertions and removals than this costs more than it explains. */
const MAX_EDITS = 1000;

type Match = [number, number];

/** A longest common subsequence. Undefined when the lists are too far apart. */
function commonItems(a: string[], b: string[]): Match[] | undefined {
  let [x, y] = [0, 0];
  return diffArrays(a, b, { maxEditLength: MAX_EDITS })?.flatMap(({ added, removed, count }) => {
    const matches = added || removed ? [] : Array.from({ length: count }, (_, at): Match => [x + at, y + at]);
    [x, y] = [added ? x : x + count, removed ? y : y + count];
    return matches;
  });
}

/** Between two matches, items are paired in order and the rest were added or removed. */
function pairsAround(a: string[], b: string[], matches: Match[]): Pair[] {
  const pairs: Pair[] = [];
  let [x, y] = [0, 0];
  for (const [endX, endY] of [...matches, [a.length, b.length] as Match]) {
    for (; x < endX || y < endY; x++, y++) {
      const pair: Pair = [x < endX ? x : undefined, y < endY ? y : undefined];
      if (x >= endX || y >= endY || a[x] !== b[y]) pairs.push(pair);
    }
    [x, y] = [endX + 1, endY + 1];
  }
  return pairs;
}

/** What differs between two lists: by insertion and removal, or by position where that is the shorter story. */
export function alignLists(a: string[], b: string[]): { pairs: Pair[]; gaveUp: boolean } {
  const byPosition = pairsAround(a, b, []);
  const matches = commonItems(a, b);
  const aligned = matches && pairsAround(a, b, matches);
  return { pairs: aligned && aligned.length < byPosition.length ? aligned : byPosition, gaveUp: !matches };
}

/** Pairs what has the same name on both sides, in the later side's order. */
export function alignByName(a: Map<string, number>, b: Map<string, number>): Pair[] {
  const removed = [...a].filter(([name]) => !b.has(name));
  return [
    ...[...b].map(([name, at]): Pair => [a.get(name), at]),
    ...removed.map(([, at]): Pair => [at, undefined]),
  ];
}
