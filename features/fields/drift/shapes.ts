import { holds } from "@/lib/airflow/filter";
import { isMasked } from "@/lib/conditions/meet";
import { MASK } from "@/lib/secrets/mask";
import { plural } from "@/lib/text/format";
import { nearMisses } from "@/lib/text/near-miss";
import { display } from "@/lib/values/display";
import { pointerSteps } from "@/lib/values/path";
import type { Value } from "@/lib/values/tree";
import { isAtom, isContainer, isMapping, isSequence, numberText, typeName } from "@/lib/values/tree";
import { MAX_FIELDS_PER_OBJECT } from "../limits";
import type { Track } from "../tracks";
import { isLabel } from "../tracks";
import { MIN_RUNS } from "./levels";
import type { FieldChange, SeriesOf } from "./series";
import { spanOf } from "./series";
import { unusualSpells } from "./states";
import { forRuns } from "./words";

const MAX_WORDS = 8;
const MAX_WORD_LENGTH = 80;
/** An object whose keys first appear in more runs than this is keyed by data, such as dates or customers. */
const MAX_ARRIVALS = 4;

/** A count that is sometimes a float, or a list that is sometimes a tuple, has not changed its type. */
export function kindOfValue(value: Value): string {
  if (numberText(value) !== null) return "a number";
  const name = isSequence(value) ? "list" : typeName(value);
  return (
    { NoneType: "None", str: "text", bool: "a boolean" }[name] ??
    `${/^[aeiou]/i.test(name) ? "an" : "a"} ${name}`
  );
}

const shown = (value: Value | undefined) => display(value ?? null, { limit: 40 });

export function typeChanges(track: Track, seriesOf: SeriesOf): FieldChange[] {
  const series = seriesOf((run) => {
    const cell = track.cells[run];
    return cell === undefined || cell === MASK ? undefined : kindOfValue(cell);
  });
  return unusualSpells(series.items, series.calendar).map((spell) => {
    const runs = spanOf(series, spell);
    const [was, is] = [track.cells[runs[0]], track.cells[runs[1]]];
    const example = (value?: Value) =>
      value === null || isContainer(value) || (isAtom(value) && !value.text) ? "" : ` (${shown(value)})`;
    const words = (when: string) =>
      `became ${spell.state}${example(is)} on ${when}${forRuns(spell.end - spell.at)}; it was ${series.items[spell.at - 1]}${example(was)}`;
    return { kind: "type", track, runs, words };
  });
}

/** A partition's path or a month's name moves with the calendar. */
const withoutDates = (word: string) => (/(?<!\d)20\d\d/.test(word) ? word.replace(/\d+/g, "0") : word);

export function newValues(track: Track, seriesOf: SeriesOf): FieldChange[] {
  if (track.isSample || isLabel(track)) return [];
  const series = seriesOf((run) => {
    const cell = track.cells[run];
    const isWord =
      typeof cell === "boolean" ||
      (typeof cell === "string" && cell.length <= MAX_WORD_LENGTH && !isMasked(cell));
    return isWord ? withoutDates(String(cell)) : undefined;
  });
  const { items } = series;
  if (new Set(items.slice(0, 2 * MIN_RUNS)).size > MAX_WORDS) return [];
  return unusualSpells(items, series.calendar).flatMap((spell) => {
    const before = items.slice(0, spell.at);
    const known = [...new Set(before)];
    // Where several words have come only once, one more is no surprise.
    const seenOnce = known.filter((word) => before.indexOf(word) === before.lastIndexOf(word)).length;
    if (known.includes(spell.state) || known.length > Math.min(MAX_WORDS, spell.at / 3) || seenOnce > 1)
      return [];
    const runs = spanOf(series, spell);
    const usual = known
      .map((word) => shown(track.cells[series.runs[before.lastIndexOf(word)] ?? 0]))
      .join(" or ");
    const words = (when: string) =>
      `was ${shown(track.cells[runs[1]])} for the first time on ${when}; in the ${plural(spell.at, "run")} before it was ${usual}`;
    return { kind: "new_value", track, runs, words };
  });
}

/** Which of the fields that came is a field that went under another name. */
export function successorOf<T>(
  gone: T,
  came: T[],
  othersGone: number,
  about: (one: T) => { name: string; kind: string },
): T | undefined {
  const [{ name, kind }, alike] = [about(gone), came.filter((one) => about(one).kind === about(gone).kind)];
  const near = nearMisses(
    name,
    came.map((one) => about(one).name),
  )[0];
  const namesake =
    came.find((one) => about(one).name === near) ??
    alike.find((one) => holds(about(one).name, name) || holds(name, about(one).name));
  return (
    namesake ??
    (othersGone === 0 && came.length === 1 && about(came[0] as T).kind === kind ? came[0] : undefined)
  );
}

/** Fields of an object that came or went. They are judged only in runs where that object is there. */
export function fieldChanges(parent: Track, seriesOf: SeriesOf): FieldChange[] {
  const firstRuns = new Set(
    [...parent.children.values()].map(({ cells }) => cells.findIndex((cell) => cell !== undefined)),
  );
  if (firstRuns.size > MAX_ARRIVALS + 1 || parent.children.size >= MAX_FIELDS_PER_OBJECT) return [];
  const changes = [...parent.children.values()].flatMap((track) => {
    const series = seriesOf((run) => {
      const object = parent.cells[run];
      return isMapping(object) && object.keys.length > 0
        ? track.cells[run] === undefined
          ? "absent"
          : "there"
        : undefined;
    });
    return unusualSpells(series.items, series.calendar).map((spell): FieldChange => {
      const [runs, isThere] = [spanOf(series, spell), spell.state === "there"];
      const words = (when: string) =>
        isThere
          ? `appeared on ${when}; the runs before did not have it`
          : `was gone on ${when}${forRuns(spell.end - spell.at)}; the runs before had it`;
      return { kind: isThere ? "field_added" : "field_removed", track, runs, words };
    });
  });
  const about = ({ track, kind, runs }: FieldChange) => ({
    name: pointerSteps(track.path).at(-1) ?? "",
    kind: kindOfValue(track.cells[runs[kind === "field_added" ? 1 : 0]] ?? null),
  });
  const inRunOf = (change: FieldChange, kind: FieldChange["kind"]) =>
    changes.filter((other) => other.kind === kind && other.runs[1] === change.runs[1]);
  for (const gone of changes.filter(({ kind }) => kind === "field_removed")) {
    const came = successorOf(
      gone,
      inRunOf(gone, "field_added"),
      inRunOf(gone, "field_removed").length - 1,
      about,
    );
    if (!came) continue;
    changes.splice(changes.indexOf(came), 1);
    Object.assign(gone, {
      renamedTo: came.track,
      words: (when: string) => `was renamed to \`${about(came).name}\` on ${when}`,
    });
  }
  return changes;
}
