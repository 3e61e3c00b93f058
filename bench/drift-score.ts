import { calendarOf } from "@/features/fields/drift/calendar";
import { MIN_RUNS } from "@/features/fields/drift/levels";
import { eventsIn } from "@/features/fields/drift/numbers";
import { shareOf } from "@/features/fields/drift/statistics";
import type { Generated } from "./series";
import { AWKWARD, generate, ORDINARY } from "./series";

type Detector = (series: Generated) => { kind?: string; at: number }[];

/** A finding counts if it is this near to where the event began. */
const TOLERANCE_RUNS = 2;

export const ours: Detector = ({ values, times }) =>
  values.length < MIN_RUNS ? [] : eventsIn(values, calendarOf(times));

/** Elementary's default: a z-score above 3 over the last 14 days, the newest included. It is given credit for any kind. */
export const zScore: Detector = ({ values, times }) => {
  const flagged = values.flatMap((value, at) => {
    const window = values
      .slice(0, at + 1)
      .filter((_, other) => (times[at] ?? 0) - (times[other] ?? 0) < 14 * 86_400_000);
    const mean = window.reduce((sum, one) => sum + one, 0) / window.length;
    const deviation = Math.sqrt(
      window.reduce((sum, one) => sum + (one - mean) ** 2, 0) / (window.length - 1),
    );
    return Math.abs(value - mean) > 3 * deviation ? [at] : [];
  });
  return flagged.filter((at) => !flagged.includes(at - 1)).map((at) => ({ at }));
};

export function score(
  detect: Detector,
  seeds: number[],
  ordinary = Object.keys(ORDINARY),
  awkward = Object.keys(AWKWARD),
) {
  const all = (families: string[], events: (seed: number) => number) =>
    families.flatMap((family) => seeds.map((seed) => generate(family, seed, events(seed))));
  const flaggedShare = (families: string[]) =>
    shareOf(
      all(families, () => 0),
      (series) => detect(series).length > 0,
    );
  let [right, said, planted] = [0, 0, 0];
  // A third of the series have no event, and a third have two.
  for (const series of all(ordinary, (seed) => seed % 3)) {
    const found = detect(series);
    said += found.length;
    planted += series.planted.length;
    right += series.planted.filter((event) =>
      found.some(
        ({ kind = event.kind, at }) => kind === event.kind && Math.abs(at - event.at) <= TOLERANCE_RUNS,
      ),
    ).length;
  }
  return {
    precision: right / said,
    recall: right / planted,
    f1: (2 * right) / (said + planted),
    uneventful: flaggedShare(ordinary),
    awkward: flaggedShare(awkward),
  };
}

export const seedsFrom = (first: number, count: number) =>
  Array.from({ length: count }, (_, at) => first + at);
