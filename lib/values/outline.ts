import { plainText } from "./display";
import { literalPattern } from "./match";
import type { Path } from "./path";
import { type Container, isContainer, type Value } from "./tree";

/** The nodes that were opened or closed by hand, as a tree of their own. */
export interface Folds {
  open?: boolean;
  below?: ReadonlyMap<number, Folds>;
}

/** Sets one node, and opens the way to it. */
export function withFold(folds: Folds, path: Path, open?: boolean): Folds {
  const [index, ...rest] = path;
  if (index === undefined) return { ...folds, open: open ?? folds.open };
  const below = new Map(folds.below).set(index, withFold(folds.below?.get(index) ?? {}, rest, open));
  return { open: true, below };
}

export interface OutlineRow {
  path: Path;
  value: Value;
  parent: Container | null;
  /** Null for a node with nothing inside. */
  open: boolean | null;
}

const REMEMBERED_SIZE = 64;

/** A tree's visible rows, found by number without listing them: there can be millions. */
export class Outline {
  readonly length: number;
  private readonly remembered = new Map<Container, Uint32Array>();

  constructor(
    private readonly root: Value,
    private readonly openDepth: number,
    private readonly folds: Folds = {},
  ) {
    this.length = this.size(root, 0, folds);
  }

  row(number: number): OutlineRow {
    const path: number[] = [];
    let [value, parent, folds]: [Value, Container | null, Folds | undefined] = [this.root, null, this.folds];
    for (let left = number; left > 0 && isContainer(value);) {
      const starts = this.starts(value, path.length, folds);
      const index = lastAtOrBelow(starts, left);
      left -= starts[index] ?? 0;
      path.push(index);
      [value, parent, folds] = [value.items[index] ?? null, value, folds?.below?.get(index)];
    }
    const expandable = isContainer(value) && value.items.length > 0;
    return { path, value, parent, open: expandable ? this.isOpen(path.length, folds) : null };
  }

  /** For a path whose ancestors are open. */
  numberOf(path: Path): number {
    let [number, value, folds]: [number, Value, Folds | undefined] = [0, this.root, this.folds];
    for (const [depth, index] of path.entries()) {
      if (!isContainer(value)) break;
      number += this.starts(value, depth, folds)[index] ?? 0;
      [value, folds] = [value.items[index] ?? null, folds?.below?.get(index)];
    }
    return number;
  }

  private isOpen(depth: number, folds?: Folds): boolean {
    return folds?.open ?? depth < this.openDepth;
  }

  private size(value: Value, depth: number, folds?: Folds): number {
    if (!isContainer(value) || !this.isOpen(depth, folds)) return 1;
    if (value.items.length > REMEMBERED_SIZE) return this.starts(value, depth, folds).at(-1) ?? 1;
    let rows = 1;
    for (let at = 0; at < value.items.length; at++)
      rows += this.size(value.items[at] ?? null, depth + 1, folds?.below?.get(at));
    return rows;
  }

  /** How many rows below the container each item starts, and last where the container ends. */
  private starts(container: Container, depth: number, folds?: Folds): Uint32Array {
    const known = this.remembered.get(container);
    if (known) return known;
    const { items } = container;
    const starts = new Uint32Array(items.length + 1).fill(1, 0, 1);
    for (let at = 0; at < items.length; at++) {
      starts[at + 1] = (starts[at] ?? 0) + this.size(items[at] ?? null, depth + 1, folds?.below?.get(at));
    }
    this.remembered.set(container, starts);
    return starts;
  }
}

function lastAtOrBelow(sorted: Uint32Array, target: number): number {
  let [low, high] = [0, sorted.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? 0) <= target) low = middle;
    else high = middle;
  }
  return low;
}

const OPEN_AT_FIRST = 60;

/** As many levels as fit a screen or two, and at least one. */
export function initialDepth(root: Value): number {
  let level = isContainer(root) ? root.items : [];
  let [depth, rows] = [1, level.length];
  while (level.length > 0 && rows <= OPEN_AT_FIRST) {
    const containers = level.filter(isContainer);
    rows += containers.reduce((sum, { items }) => sum + items.length, 0);
    if (rows > OPEN_AT_FIRST) break;
    level = containers.flatMap(({ items }) => items);
    depth++;
  }
  return depth;
}

/** The nodes whose key or text matches, in reading order, up to `limit`. */
export function findNodes(root: Value, pattern: RegExp, limit: number): Path[] {
  const found: Path[] = [];
  const path: number[] = [];
  const visit = (value: Value, key?: Value): void => {
    const inKey = key !== undefined && pattern.test(plainText(key));
    if (inKey || (!isContainer(value) && pattern.test(plainText(value)))) found.push([...path]);
    if (!isContainer(value)) return;
    for (let at = 0; at < value.items.length && found.length < limit; at++) {
      path.push(at);
      visit(value.items[at] ?? null, value.kind === "mapping" ? value.keys[at] : undefined);
      path.pop();
    }
  };
  visit(root);
  return found;
}

/** What to look for among the nodes, for text that may span several, as `"n": 9,` does: it, or its rarest word. */
export function nodeTextOf(root: Value, text: string): string {
  const count = (part: string) => findNodes(root, literalPattern(part), 100).length;
  if (count(text) > 0) return text;
  const words = (text.match(/[^\s"',:[\]{}()]+/g) ?? [])
    .slice(0, 4)
    .map((word) => ({ word, count: count(word) || Infinity }));
  return words.sort((a, b) => a.count - b.count)[0]?.word ?? text;
}
