/** Airflow's lists shift while they are read, so a place in one is an item, and its offset only a hint. */
import type { Listing, Page } from "./calls";
import { PAGE_SIZE } from "./calls";

/** How far an item is looked for before and after the offset that it had. */
const REACH = { before: 100, after: 500 };

export interface Mark {
  name: string;
  offset: number;
}

export interface Listed<T> extends Mark {
  item: T;
  /** Of the whole list, when this was read. */
  total: number;
}

export interface Stretch<T> {
  /** In the order of travel. */
  listed: Listed<T>[];
  isLast: boolean;
}

async function stretchAt<T>(list: Listing<T>, offset: number, size: number): Promise<Stretch<T>> {
  const { items, total } = await list.page(offset, size);
  return {
    listed: items.map((item, at) => ({ item, name: list.nameOf(item), offset: offset + at, total })),
    isLast: items.length === 0 || offset + items.length >= total,
  };
}

/** If the marked item is gone, what now stands at its offset is taken to follow it. */
async function beyond<T>(list: Listing<T>, mark: Mark, backward: boolean, size: number): Promise<Stretch<T>> {
  let start = backward ? Math.max(0, mark.offset - size + 1) : mark.offset;
  let { listed: read, isLast } = await stretchAt(list, start, size);
  const placeOfMark = () => read.findIndex(({ name }) => name === mark.name);
  if (placeOfMark() < 0) [start, read, isLast] = [Math.max(0, mark.offset - REACH.before), [], false];
  const isEnough = (at: number) =>
    at < 0 ? start + read.length > mark.offset + REACH.after : backward || at < read.length - 1;
  while (!isLast && !isEnough(placeOfMark())) {
    const next = await stretchAt(list, start + read.length, PAGE_SIZE);
    [read, isLast] = [[...read, ...next.listed], next.isLast];
  }
  const at = placeOfMark();
  if (!backward) return { listed: read.slice(at < 0 ? mark.offset - start : at + 1), isLast };
  const listed = read.slice(0, at < 0 ? mark.offset - start : at).reverse();
  return listed.length > 0 || start === 0
    ? { listed, isLast: start === 0 }
    : beyond(list, { ...mark, offset: start }, true, size);
}

async function lastStretch<T>(list: Listing<T>): Promise<Stretch<T>> {
  const first = await stretchAt(list, 0, PAGE_SIZE);
  const [size, total = 0] = [first.listed.length, first.listed[0]?.total];
  const { listed } = first.isLast ? first : await stretchAt(list, total - size, size);
  return { listed: listed.reverse(), isLast: first.isLast || size === 0 };
}

export interface Way {
  /** Without it, from the list's start, or going backward from its end. */
  from?: Mark;
  backward?: boolean;
  firstPage?: number;
}

/** The items beyond a mark, a page at a time. None is skipped or repeated when others are added meanwhile. */
export async function* walk<T>(list: Listing<T>, way: Way = {}): AsyncGenerator<Stretch<T>, undefined> {
  const { from, backward = false, firstPage = PAGE_SIZE } = way;
  const size = Math.max(2, Math.min(firstPage, PAGE_SIZE));
  let stretch = await (from
    ? beyond(list, from, backward, size)
    : backward
      ? lastStretch(list)
      : stretchAt(list, 0, size));
  for (;;) {
    const last = stretch.listed.at(-1);
    yield { ...stretch, isLast: stretch.isLast || !last };
    if (stretch.isLast || !last) return;
    stretch = await beyond(list, last, backward, PAGE_SIZE);
  }
}

export async function* itemsIn<T>(list: Listing<T>, way?: Way): AsyncGenerator<Listed<T>> {
  for await (const { listed } of walk(list, way)) yield* listed;
}

/** The first `limit` items, with the later pages asked for together. */
export async function firstItems<T>(list: Listing<T>, limit: number, first?: Page<T>): Promise<Page<T>> {
  const { items, total } = first ?? (await list.page(0, Math.min(limit, PAGE_SIZE)));
  const size = items.length;
  const offsets = Array.from(
    { length: size && Math.ceil(Math.min(total, limit) / size) - 1 },
    (_, at) => (at + 1) * size,
  );
  const rest = await Promise.all(offsets.map((offset) => list.page(offset, size)));
  const distinct = new Map(
    [items, ...rest.map((page) => page.items)].flat().map((item) => [list.nameOf(item), item]),
  );
  return { items: [...distinct.values()].slice(0, limit), total };
}
