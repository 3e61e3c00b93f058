/** The places of two items that differ. One without the other was removed or added. */
export type Pair = [before: number | undefined, after: number | undefined];

/** Finding more insertions and removals than this costs more than it explains. */
const MAX_EDITS = 1000;

type Match = [number, number];

/** Myers's search for a longest common subsequence. Undefined when the lists are too far apart. */
function commonItems(a: string[], b: string[]): Match[] | undefined {
  // For each number of edits, how far into `a` each diagonal has come.
  const rounds: Int32Array[] = [];
  const reach = (edits: number, diagonal: number) => rounds[edits]?.[diagonal + edits] ?? -1;
  const entry = (edits: number, diagonal: number) => {
    if (edits === 0) return { start: 0, from: 0 };
    const [inserting, removing] = [reach(edits - 1, diagonal + 1), reach(edits - 1, diagonal - 1)];
    return removing < inserting
      ? { start: inserting, from: diagonal + 1 }
      : { start: removing + 1, from: diagonal - 1 };
  };
  const traceBack = (last: number) => {
    const matches: Match[] = [];
    for (let edits = last, diagonal = a.length - b.length; edits >= 0; edits--) {
      const { start, from } = entry(edits, diagonal);
      for (let x = reach(edits, diagonal) - 1; x >= start; x--) matches.push([x, x - diagonal]);
      diagonal = from;
    }
    return matches.reverse();
  };
  for (let edits = 0; edits <= MAX_EDITS; edits++) {
    const round = new Int32Array(2 * edits + 1);
    rounds.push(round);
    for (let diagonal = -edits; diagonal <= edits; diagonal += 2) {
      let x = entry(edits, diagonal).start;
      while (x < a.length && a[x] === b[x - diagonal]) x++;
      round[diagonal + edits] = x;
      if (x === a.length && x - diagonal === b.length) return traceBack(edits);
    }
  }
  return undefined;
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
