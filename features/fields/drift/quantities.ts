import { lengthOf, timeOf } from "@/lib/conditions/meet";
import { plural } from "@/lib/text/format";
import { plainText } from "@/lib/values/display";
import type { Magnitude } from "@/lib/values/magnitude";
import { compareMagnitudes } from "@/lib/values/magnitude";
import type { Value } from "@/lib/values/tree";
import { isContainer, isMapping, numberText } from "@/lib/values/tree";
import type { Track } from "../tracks";
import { isLabel, rootOf } from "../tracks";
import { MIN_RUNS, WINDOW } from "./levels";
import { eventsIn } from "./numbers";
import type { FieldChange, FieldSeries, SeriesOf } from "./series";
import { spanOf } from "./series";
import { median } from "./statistics";
import { forRuns, numberWords, rangeWords } from "./words";

/** Runs that say what is usual. */
const USUAL_RUNS = 28;

interface Quantity extends Magnitude {
  /** As it is shown. */
  text: string;
}

function quantityOf(value: Value | undefined): Quantity | undefined {
  const text = numberText(value);
  const near = typeof value === "number" ? value : Number(text ?? Number.NaN);
  return text !== null && Number.isFinite(near) ? { near, exact: text, text } : undefined;
}

function changesIn(
  track: Track,
  series: FieldSeries<Quantity>,
  { isLength = false, isTime = false, prefix = "" },
): FieldChange[] {
  const { items } = series;
  if (items.length < MIN_RUNS || items.every(({ exact }) => exact === items[0]?.exact)) return [];
  const values = items.map(({ near }) => near);
  const signs = items.slice(1).map((item, at) => compareMagnitudes(item, items[at] ?? item));
  const calendar = series.calendar();
  const events = eventsIn(values, calendar, signs, isTime || (!isLength && isLabel(track)));

  function usualBefore(at: number, value: number): string {
    const since = events.findLast((event) => event.kind === "shift" && event.at < at - 2)?.at ?? 0;
    const isOrdinary = (run: number) =>
      run >= since &&
      run < at &&
      !events.some((event) => event.kind === "spike" && event.at <= run && run < event.end);
    const all = values.flatMap((one, run) => (isOrdinary(run) ? one : [])).slice(-USUAL_RUNS);
    const atThatTime = (calendar.peers[at] ?? []).flatMap((run) =>
      isOrdinary(run) ? (values[run] ?? 0) : [],
    );
    // Where the week or the day has a shape, the whole range may well hold the value.
    const hasShape = atThatTime.length > 0 && value >= Math.min(...all) && value <= Math.max(...all);
    return hasShape ? `${rangeWords(atThatTime)} at that time` : rangeWords(all);
  }

  return events.map((event) => {
    const { kind, at, end } = event;
    const words = (when: string) => {
      const [value, text] = [values[at] ?? 0, isTime ? items[at]?.text : numberWords(items[at]?.text ?? "0")];
      if (kind === "stalled")
        return `stopped moving on ${when}: it ${end === items.length ? "has stayed" : "stayed"} at ${text} for ${plural(end - at + 1, "run")}`;
      const peers = (calendar.peers[at] ?? [])
        .filter((run) => run < at)
        .slice(-3)
        .map((run) => values[run] ?? 0);
      const expected =
        kind === "spike" && peers.length === 3
          ? median([...peers, median(values.slice(at - WINDOW, at)), peers[2] ?? 0])
          : median(values.slice(at - WINDOW, at));
      if (kind === "spike")
        return `${prefix}${value < expected ? "fell" : "rose"} to ${text} on ${when}${forRuns(end - at)}; it is usually ${usualBefore(at, value)}`;
      const after = values.slice(at, Math.min(end, at + USUAL_RUNS));
      const hasFallen = median(after.slice(0, WINDOW)) < expected;
      return `${prefix}${hasFallen ? "fell" : "rose"} on ${when} and ${end === items.length ? "has stayed" : "stayed"} at ${rangeWords(after)}; it was ${usualBefore(at, Number.NaN)}`;
    };
    return { kind, track, isLength, runs: spanOf(series, event), words };
  });
}

/** Spikes, shifts and stalls of a field's numbers, times and lengths. */
export function quantityChanges(track: Track, seriesOf: SeriesOf): FieldChange[] {
  if (track.isSample) return [];
  const { cells, counts } = track;
  const last = cells.findLast((cell) => cell !== undefined && cell !== null);
  const prefix = rootOf(track).counts ? "on average " : "";
  const lengthAt = (run: number) => {
    const cell = cells[run];
    return counts ? counts[run] : isContainer(cell) && !isMapping(cell) ? lengthOf(cell) : undefined;
  };
  const timeAt = (run: number) => {
    const cell = cells[run] ?? null;
    const time = timeOf(cell);
    return time && { ...time, text: plainText(cell) };
  };
  return [
    ...changesIn(
      track,
      seriesOf((run) => quantityOf(cells[run])),
      { prefix },
    ),
    ...(counts || (isContainer(last) && !isMapping(last))
      ? changesIn(
          track,
          seriesOf((run) => quantityOf(lengthAt(run))),
          { isLength: true },
        )
      : []),
    ...(last && timeOf(last) ? changesIn(track, seriesOf(timeAt), { isTime: true }) : []),
  ];
}
