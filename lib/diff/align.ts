import { diffArrays } from "diff";

/** The places of two items that differ. One without the other was removed or added. */
export type Pair = [before: number | undefined, after: number | undefined];

/** Finding more insertions and removals than this costs more than it explains. */
const MAX_EDITS = 1000;

type Match = [number, number];

/** A longest common subsequence. Undefined when the lists are too far apart. */
function commonItems<T>(a: T[], b: T[]): Match[] | undefined {
  let [x, y] = [0, 0];
  return diffArrays(a, b, { maxEditLength: MAX_EDITS })?.flatMap(({ added, removed, count }) => {
    const matches = added || removed ? [] : Array.from({ length: count }, (_, at): Match => [x + at, y + at]);
    [x, y] = [added ? x : x + count, removed ? y : y + count];
    return matches;
  });
}

/** Between two matches, items are paired in order and the rest were added or removed. */
function* pairsAround<T>(a: T[], b: T[], matches: Match[]): Generator<Pair> {
  let [x, y] = [0, 0];
  for (const [endX, endY] of [...matches, [a.length, b.length] as Match]) {
    for (; x < endX || y < endY; x++, y++) {
      const pair: Pair = [x < endX ? x : undefined, y < endY ? y : undefined];
      if (x >= endX || y >= endY || a[x] !== b[y]) yield pair;
    }
    [x, y] = [endX + 1, endY + 1];
  }
}

function countOf(pairs: Iterable<Pair>): number {
  let count = 0;
  for (const _ of pairs) count++;
  return count;
}

/** What differs between two lists: by insertion and removal, or by position where that is the shorter story. */
export function alignLists<T>(a: T[], b: T[]): { pairs: Iterable<Pair>; gaveUp: boolean } {
  const matches = commonItems(a, b);
  const isShorter = matches && countOf(pairsAround(a, b, matches)) < countOf(pairsAround(a, b, []));
  return { pairs: pairsAround(a, b, isShorter ? matches : []), gaveUp: !matches };
}

/** Pairs what has the same name on both sides, in the later side's order. */
export function alignByName<Name>(a: Map<Name, number>, b: Map<Name, number>): Pair[] {
  const removed = [...a].filter(([name]) => !b.has(name));
  return [
    ...[...b].map(([name, at]): Pair => [a.get(name), at]),
    ...removed.map(([, at]): Pair => [at, undefined]),
  ];
}
