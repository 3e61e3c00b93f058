import type { FieldPlace } from "@/lib/columns";
import { columnName, fieldLabel } from "@/lib/columns";
import { lengthOf } from "@/lib/conditions/meet";
import { compare } from "@/lib/text/compare";
import { formatCount, plural } from "@/lib/text/format";
import { naturalOrder } from "@/lib/text/natural-order";
import { plainText } from "@/lib/values/display";
import { isContainer, isMapping, typeName } from "@/lib/values/tree";
import {
  MAX_BYTES,
  MAX_DEPTH,
  MAX_FIELDS,
  MAX_FIELDS_PER_OBJECT,
  MAX_VALUE_BYTES,
  MAX_XCOMS,
  MAX_XCOMS_PER_RUN,
} from "./limits";
import type { DriftFinding, RunField, TableColumn } from "./models";
import type { RunValues } from "./read";
import type { Track, Tracks } from "./tracks";
import { isLabel } from "./tracks";

const USUAL_COLUMNS = 6;

export const columnOf = ({ taskId, key, path, isLength }: FieldPlace): TableColumn => {
  const place = { taskId, key, path, isLength };
  return { column: columnName(place), ...place, label: fieldLabel(place) };
};

function fieldsOfTrack(track: Track): RunField[] {
  const present = track.cells.filter((cell) => cell !== undefined);
  const last = present.at(-1);
  const counts = track.counts?.filter(Boolean) ?? [];
  const length = {
    ...columnOf({ ...track, isLength: true }),
    type: "int",
    runs: Math.max(present.length, counts.length),
  };
  if (track.isSample || (track.taskId === null && !track.parent)) return [];
  if (last === undefined || isContainer(last))
    return track.counts || (last !== undefined && !isMapping(last)) ? [length] : [];
  return [
    { ...columnOf({ ...track, isLength: false }), type: typeName(last), runs: present.length },
    ...(track.counts ? [length] : []),
  ];
}

/** By task, with the conf last. A list or DataFrame is there by its length. */
export const fieldsOf = ({ all }: Tracks): RunField[] =>
  all
    .flatMap(fieldsOfTrack)
    .sort((a, b) => compare(a.taskId === null, b.taskId === null) || naturalOrder(a.column, b.column));

/** Fields with a finding, then numbers that move and words that are few, with each task taking its turn. */
export function usualColumns(tracks: Tracks, findings: DriftFinding[]): string[] {
  const found = new Set(findings.map(({ column }) => column));
  const turns = new Map<string | null, number>();
  const ranked = tracks.all.flatMap((track) =>
    fieldsOfTrack(track).map((field) => {
      const sizes = field.isLength
        ? (track.counts ?? track.cells.map((cell) => cell && lengthOf(cell)))
        : track.cells;
      const distinct = new Set(
        sizes.slice(-30).flatMap((cell) => (cell === undefined ? [] : plainText(cell))),
      ).size;
      const isNumber = /^(u?int|float|Decimal)/.test(field.type) && !isLabel(track);
      const isTelling = distinct > 1 && (isNumber || distinct <= 5);
      const rank = found.has(field.column)
        ? 0
        : field.runs < tracks.runs.length / 2
          ? 5
          : isTelling
            ? isNumber
              ? 1
              : 2
            : isNumber
              ? 3
              : 4;
      return { ...field, rank: rank + (field.taskId === null ? 2.5 : 0) };
    }),
  );
  const inTurn = ranked
    .sort((a, b) => a.rank - b.rank || naturalOrder(a.column, b.column))
    .map((field) => ({
      ...field,
      turn: turns.set(field.taskId, (turns.get(field.taskId) ?? 0) + 1).get(field.taskId) ?? 0,
    }))
    .sort((a, b) => a.rank - b.rank || a.turn - b.turn);
  // With multiple_outputs, each field is there twice.
  const distinct = new Map(inTurn.toReversed().map((field) => [`${field.taskId} ${field.label}`, field]));
  return inTurn
    .filter((field) => distinct.get(`${field.taskId} ${field.label}`) === field)
    .slice(0, USUAL_COLUMNS)
    .map(({ column }) => column)
    .sort(naturalOrder);
}

/** What the limits kept from being read. */
export function leftOutOf(runs: RunValues[], { isFull = false, hasLeftOutFields = false } = {}): string[] {
  const unread = new Set(
    runs.flatMap(({ pushed }) =>
      [...pushed.values()].flatMap((one) =>
        one.values.includes(undefined) ? columnName({ ...one, path: "", isLength: false }) : [],
      ),
    ),
  );
  const cut = runs.filter(({ isCut }) => isCut).length;
  const names = [...unread].slice(0, 5).join(", ") + (unread.size > 5 ? ` and ${unread.size - 5} more` : "");
  return [
    unread.size > 0 &&
      `Values that are over ${MAX_VALUE_BYTES / 1024} KB, damaged or too many were not read: ${names}.`,
    cut > 0 &&
      `In ${plural(cut, "run")}, only ${formatCount(MAX_XCOMS_PER_RUN)} XComs of mapped tasks were read.`,
    isFull &&
      `Only the last ${plural(runs.length, "run")} were read, as they hold ${formatCount(MAX_XCOMS)} XComs or ${MAX_BYTES / 2 ** 20} MB.`,
    hasLeftOutFields &&
      `Fields past the first ${formatCount(MAX_FIELDS)}, past ${MAX_FIELDS_PER_OBJECT} in one object or over ${MAX_DEPTH} deep are not watched.`,
  ].filter((note) => note !== false);
}
