/** The values of some runs, turned into one track for each field. */

import type { FieldPlace } from "@/lib/columns";
import { fieldLabel } from "@/lib/columns";
import { float } from "@/lib/values/atoms";
import { plainText } from "@/lib/values/display";
import { pointerStep } from "@/lib/values/path";
import type { Value } from "@/lib/values/tree";
import { atom, field, isContainer, isMapping, mapping, numberText } from "@/lib/values/tree";
import { namesALabel } from "./drift/numbers";
import { MAX_DEPTH, MAX_FIELDS, MAX_FIELDS_PER_OBJECT } from "./limits";
import type { RunValues } from "./read";

export interface Track extends Omit<FieldPlace, "isLength"> {
  /** By run, the earliest first. Undefined where the run lacks the field, or its value was not read. */
  cells: (Value | undefined)[];
  children: Map<string, Track>;
  parent?: Track;
  /** It is a field of a list's first record or a DataFrame's column, which stands for the shape of all. */
  isSample: boolean;
  /** Of a whole XCom that several instances push: how many did. Its cells then hold the mean of each number. */
  counts?: (number | undefined)[];
}

export interface Tracks {
  /** The earliest first. */
  runs: RunValues[];
  /** Parents before their children. */
  all: Track[];
  hasLeftOutFields: boolean;
}

/** One value that stands for those of a mapped task. */
function merged(values: Value[], depth = 0): Value {
  const [first = null] = values;
  if (values.every((value) => numberText(value) !== null))
    return values.every((value) => value === first)
      ? first
      : float(values.reduce<number>((sum, value) => sum + Number(numberText(value)), 0) / values.length);
  if (!isMapping(first) || depth >= MAX_DEPTH || first.keys.length > MAX_FIELDS_PER_OBJECT) return first;
  const items = first.keys.map((key, at) =>
    merged(
      values.map((value) => field(value, String(key)) ?? first.items[at] ?? null),
      depth + 1,
    ),
  );
  return { ...first, items };
}

function sampleOf(value: Value): Value | undefined {
  if (!isContainer(value) || isMapping(value)) return undefined;
  if (value.kind !== "frame") return value.items[0] ?? undefined;
  return mapping(
    value.columns.map(({ name }) => name),
    value.columns.map(({ type }) => atom(type, "")),
  );
}

export function tracksOf(newestFirst: RunValues[]): Tracks {
  const runs = newestFirst.toReversed();
  const tracks: Tracks = { runs, all: [], hasLeftOutFields: false };
  const roots = new Map<string, Track>();

  function trackIn(
    siblings: Map<string, Track>,
    name: string,
    make: () => Omit<Track, "cells" | "children">,
  ): Track | undefined {
    let track = siblings.get(name);
    if (track) return track;
    const isFull =
      tracks.all.length >= MAX_FIELDS || (siblings !== roots && siblings.size >= MAX_FIELDS_PER_OBJECT);
    tracks.hasLeftOutFields ||= isFull;
    if (isFull) return undefined;
    track = { ...make(), cells: Array(runs.length).fill(undefined), children: new Map() };
    siblings.set(name, track);
    tracks.all.push(track);
    return track;
  }

  function record(track: Track, value: Value, run: number, depth: number): void {
    track.cells[run] = value;
    if (!isContainer(value)) return;
    tracks.hasLeftOutFields ||= depth >= MAX_DEPTH && isMapping(value) && !track.isSample;
    if (depth >= MAX_DEPTH) return;
    const visit = (name: string, item: Value | undefined, isSample: boolean) => {
      const { taskId, key, path } = track;
      const child =
        item !== undefined &&
        trackIn(track.children, name, () => ({
          taskId,
          key,
          path: path + pointerStep(name),
          parent: track,
          isSample,
        }));
      if (child) record(child, item ?? null, run, depth + 1);
    };
    if (!isMapping(value)) visit("0", sampleOf(value), true);
    else for (const [at, key] of value.keys.entries()) visit(plainText(key), value.items[at], track.isSample);
  }

  // The newest first, so that it is old fields that a limit leaves out.
  for (const [age, { pushed, isCut }] of newestFirst.entries()) {
    for (const [name, { taskId, key, values, isSeveral }] of pushed) {
      const root = trackIn(roots, name, () => ({ taskId, key, path: "", isSample: false }));
      const run = runs.length - 1 - age;
      if (!root) continue;
      if (isSeveral) root.counts ??= [];
      if (isSeveral && root.counts && !isCut) root.counts[run] = values.length;
      if (values.every((value) => value !== undefined))
        record(root, isSeveral ? merged(values) : (values[0] ?? null), run, 0);
    }
  }
  return tracks;
}

export const rootOf = (track: Track): Track => (track.parent ? rootOf(track.parent) : track);

export const isLabel = (track: Track) => namesALabel(fieldLabel({ ...track, isLength: false }));
