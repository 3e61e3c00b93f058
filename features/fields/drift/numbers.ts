import type { Calendar } from "./calendar";
import type { Departure } from "./levels";
import { departuresIn, WINDOW } from "./levels";
import type { Stall } from "./stalls";
import { advances, stallsIn } from "./stalls";
import { median, quantile, shareOf, stepsOf } from "./statistics";

export type NumberEvent = Departure | (Stall & { kind: "stalled" });

/** A day of the month, or a date as 20261104: whole numbers that mostly take the same step. */
function isSequence(values: number[]): boolean {
  const steps = stepsOf(values).filter(Boolean);
  const usual = median(steps);
  return (
    steps.length >= WINDOW &&
    values.every(Number.isInteger) &&
    shareOf(steps, (step) => step === usual) >= 0.75 &&
    shareOf(steps, (step) => step * usual > 0) > 0.85 &&
    Math.abs(usual) === 1
  );
}

/** `signs` are those of its steps, which floats alone cannot tell for long integers. `isLabel` for ids and times. */
export function eventsIn(
  values: number[],
  calendar: Calendar,
  signs = stepsOf(values),
  isLabel = false,
): NumberEvent[] {
  const stalls = stallsIn(signs, calendar).map((stall) => ({ ...stall, kind: "stalled" as const }));
  if (isLabel || isSequence(values)) return stalls;
  const steps = stepsOf(values);
  // A running total grows by uneven steps, and by large shares while it is young.
  const isOwnGrowth = ({ at }: Departure) =>
    advances(signs) &&
    (steps[at - 1] ?? 0) >= 0 &&
    ((steps[at - 1] ?? 0) < 10 * quantile(steps.filter(Boolean), 0.9) ||
      stalls.some(({ end }) => end === at));
  const departures = departuresIn(values, calendar).filter((event) => !isOwnGrowth(event));
  // A total for the month or the quarter starts over again and again.
  const resets = departures.filter(({ kind, at }) => kind === "shift" && (steps[at - 1] ?? 0) < 0);
  const startsOver = resets.length > 1 && shareOf(steps.filter(Boolean), (step) => step > 0) > 0.9;
  return [...stalls, ...departures.filter((event) => !(startsOver && resets.includes(event)))];
}

/** Ids, dates and parts of dates are numbers in which no size means anything. */
export function namesALabel(name: string): boolean {
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z]+/);
  return (
    (/^(p?id|uuid|year|month|week|day|hour|minute|date|ds|port|seed|hash|checksum)$/.test(
      words.at(-1) ?? "",
    ) &&
      !/^(per|last|this|by)$/.test(words.at(-2) ?? "")) ||
    words.at(-1) === "id"
  );
}
