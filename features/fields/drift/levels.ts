/** Finds spikes and shifts in a series of numbers. `docs/changes.md` explains the method. */

import { inGroups } from "@/lib/groups";
import type { Calendar } from "./calendar";
import { median, shareOf, spreadOf, stepsOf } from "./statistics";

/** Runs before the first that is judged, and runs that make a level. */
export const WINDOW = 7;
const SHORTEST_SHIFT = 3;
/** In standard deviations of the series' own noise. */
const FAR = { spike: 5.5, shift: 3, wanderingStep: 6, unmistakable: 12, inPlainUnits: 3 };
/** A change must be this share of the level, or a smaller one if it is unmistakable. */
const VISIBLE = { usually: 0.2, least: 0.04 };
/** How many times further out than the series' other outliers a spike must be. */
const BEYOND_TAIL = 2.2;
/** More outliers than this are the series' habit. */
const MAX_INCIDENTS = 5;
/** In deviations, where the outliers of normal noise end. A longer tail widens the margin further. */
const NORMAL_TAIL = 2.4;
/** The share of a change that must come at once, which tells it from growth. */
const ABRUPT = 0.6;

export interface Departure {
  kind: "spike" | "shift";
  at: number;
  /** The first run after it. */
  end: number;
}

/** Sizes vary by a share of themselves, so they are compared as logarithms. The offset keeps zero in reach. */
function scaleOf(values: number[], areCounts: boolean) {
  if (values.some((value) => value < 0))
    return { to: (value: number) => value, from: (value: number) => value };
  const typical = median(values.filter((value) => value > 0));
  const offset = Math.max(areCounts ? 3 : 0, typical * (median(values) === 0 ? 0.5 : 0.02));
  return {
    to: (value: number) => Math.log(value + offset),
    from: (scaled: number) => Math.exp(scaled) - offset,
  };
}

/** Whether the steps from run to run repeat with the cycle: on the whole, or a few large ones. */
function repeats(values: number[], peers: number[][]): boolean {
  const steps = [0, ...stepsOf(values)];
  const pairs = steps.flatMap((step, at) => {
    const others = at > 0 ? (peers[at] ?? []).filter(Boolean) : [];
    return others.length > 0
      ? { size: Math.abs(step), miss: Math.abs(step - median(others.map((other) => steps[other] ?? 0))) }
      : [];
  });
  const noise = spreadOf(pairs.map(({ miss }) => miss));
  const gain = pairs.reduce((sum, { size, miss }) => sum + size - miss, 0);
  return gain > 0 || pairs.filter(({ size, miss }) => size > 2.5 * noise && miss < size / 2).length >= 2;
}

/** For each run, what steady growth and its place in the week or day account for. */
function regularPart(scaled: number[], { length, peers }: Calendar): number[] {
  const lag = scaled.length > length * 1.5 ? length : 1;
  const slope = median(stepsOf(scaled, lag)) / lag;
  const flat = scaled.map((value, at) => value - slope * at);
  if (!repeats(flat, peers)) return flat.map((_, at) => slope * at);
  const levels = inGroups(flat, length).map((_, cycle) =>
    median(flat.slice(Math.min(cycle * length, flat.length - length)).slice(0, length)),
  );
  const offsets = flat.map((value, at) => value - (levels[Math.floor(at / length)] ?? 0));
  const ofPeers = peers.map((others) => others.map((other) => offsets[other] ?? 0));
  const usual = ofPeers.map(median);
  const noise = spreadOf(
    offsets.flatMap((offset, at) => (peers[at]?.length ? offset - (usual[at] ?? 0) : [])),
  );
  return offsets.map((own, at) => {
    const [others = [], habit = 0] = [ofPeers[at], usual[at]];
    if (others.length > 2)
      return slope * at + (Math.abs(habit) > (2 * noise) / Math.sqrt(others.length) ? habit : 0);
    // One or two cycles cannot outvote an incident of their own, so the run is given the benefit of the doubt.
    const excuses = [
      ...others.filter((other) => Math.abs(other) > noise),
      ...(others.length < 2 || Math.abs(habit) < noise ? [0] : others),
    ];
    return slope * at + (excuses.sort((a, b) => Math.abs(a - own) - Math.abs(b - own))[0] ?? 0);
  });
}

/** How far the series' own outliers go: the largest, once the few that may be incidents are set aside. */
function tailOf(steps: number[], isNoisy: boolean): number {
  const fromBothNeighbours = steps.map((step, at) =>
    step * (steps[at + 1] ?? 0) < 0 ? Math.min(Math.abs(step), Math.abs(steps[at + 1] ?? 0)) : 0,
  );
  const sizes = fromBothNeighbours.sort((a, b) => b - a).slice(0, MAX_INCIDENTS + 1);
  const standingApart = isNoisy
    ? sizes.findLastIndex((size, at) => size > BEYOND_TAIL * (sizes[at + 1] ?? Infinity)) + 1
    : 0;
  return sizes[Math.max(standingApart, 2 + Math.floor(steps.length / 60))] ?? 0;
}

export function departuresIn(values: number[], calendar: Calendar): Departure[] {
  const [lowest, highest] = [Math.min(...values), Math.max(...values)];
  if (highest - lowest <= VISIBLE.least * Math.abs(highest)) return [];
  const areCounts = values.every(Number.isInteger);
  const scale = scaleOf(values, areCounts);
  const scaled = values.map(scale.to);
  const regular = regularPart(scaled, calendar);
  const rest = scaled.map((value, at) => value - (regular[at] ?? 0));

  const steps = stepsOf(rest);
  const stepNoise = spreadOf(steps);
  const wanders = median(stepsOf(rest, 5).map(Math.abs)) > 1.5 * median(steps.map(Math.abs));
  const noise = wanders ? stepNoise : stepNoise / Math.SQRT2;
  const isNoisy = stepNoise > 0;
  const tail = tailOf(steps, isNoisy);

  /** Whether going from one level to another would show in a chart, and is more than counting's own noise. */
  function isVisible(at: number, from: number, to: number, runs: number): boolean {
    const [was = 0, is = 0] = [from, to].map((level) => scale.from(level + (regular[at] ?? 0)));
    const [change, size] = [
      Math.abs(is - was),
      Math.max(Math.abs(was), Math.abs(median(values.slice(Math.max(0, at - calendar.length), at)))),
    ];
    const share = Math.abs(to - from) > FAR.unmistakable * noise ? VISIBLE.least : VISIBLE.usually;
    const plainNoise = Math.abs(scale.from(from + (regular[at] ?? 0) + noise) - was);
    const isSmall = Math.abs(was) < 100;
    const counting =
      size < 0.5 ? 20 : isNoisy && isSmall ? 3 + (5 * Math.sqrt(Math.abs(was))) / Math.sqrt(runs) : 3;
    if (areCounts ? change <= counting : size < 1e-12 && values.filter(Boolean).length <= runs + 1)
      return false;
    return change >= share * size && (is > was || change > (FAR.inPlainUnits * plainNoise) / Math.sqrt(runs));
  }

  const found: Departure[] = [];
  let recent = rest.slice(0, WINDOW);
  let left: { level: number; shift: Departure } | undefined;
  for (let at = WINDOW; at < rest.length; at++) {
    const value = rest[at] ?? 0;
    const [last = 0, level] = [recent.at(-1), median(recent)];
    // A series that wanders is expected near its last value, or a usual step on from there.
    const ends = wanders ? [last, median(recent.slice(-3)), last + median(stepsOf(recent))] : [level];
    const nearest = (to: number) => Math.min(Math.max(to, Math.min(...ends)), Math.max(...ends));
    const distance = value - nearest(value);

    const ahead = Math.abs(distance) > noise ? rest.slice(at, at + WINDOW) : [];
    const newLevel = median(ahead);
    const move = newLevel - nearest(newLevel);
    const isOver = (other: number) => (other - nearest(newLevel)) / move > 0.5;
    const needed = wanders
      ? FAR.wanderingStep
      : FAR.shift * Math.sqrt(WINDOW / Math.max(ahead.length, 5) + 0.1);
    const isShift =
      ahead.length >= SHORTEST_SHIFT &&
      Math.abs(move) > needed * noise &&
      (!wanders || Math.abs(distance) > needed * noise) &&
      isOver(value) &&
      (left ||
        (level - median(rest.slice(Math.max(0, at - 2 * WINDOW), Math.max(3, at - WINDOW)))) / move <
          ABRUPT) &&
      (median(ahead.slice(0, 3)) - median(recent.slice(-3))) / move > ABRUPT &&
      ahead.slice(0, 5).filter(isOver).length >= Math.min(ahead.length, 4) &&
      shareOf(recent, isOver) < 0.2 &&
      isVisible(at, nearest(newLevel), newLevel, ahead.length);
    if (isShift) {
      const isReturn =
        left &&
        at - left.shift.at <= 2 * Math.max(WINDOW, calendar.length * 1.5) &&
        Math.abs(newLevel - left.level) < Math.abs(move) / 3;
      const shift: Departure = { kind: "shift", at, end: rest.length };
      if (left) left.shift.end = at;
      if (!isReturn) found.push(shift);
      [left, recent] = [isReturn ? undefined : { level, shift }, ahead.filter(isOver)];
      at += ahead.findLastIndex(isOver) > 2 ? 2 : 0;
      continue;
    }

    const far = Math.max(
      (wanders ? FAR.wanderingStep : FAR.spike) * noise,
      BEYOND_TAIL * tail * Math.min(Math.max(1, tail / (NORMAL_TAIL * noise || Infinity)) ** 2, 2),
    );
    const isSudden = (value - last) / distance > ABRUPT;
    if (Math.abs(distance) <= far || !isSudden || !isVisible(at, nearest(value), value, 1))
      recent = [...recent.slice(1 - WINDOW), value];
    else if (found.at(-1)?.end === at) Object.assign(found.at(-1) ?? {}, { end: at + 1 });
    else if (!calendar.isUntried(at)) found.push({ kind: "spike", at, end: at + 1 });
  }
  return found.filter(({ kind, at, end }) => {
    const mayLast = end - at > 1 || end === rest.length;
    const isUnseenHours = kind === "shift" && [at, at + 1, at + 2].every(calendar.isUntried);
    return !(
      isUnseenHours ||
      (mayLast && calendar.isWeekendEdge(at)) ||
      (end - at > 1 && calendar.areUntriedDays(at, end))
    );
  });
}

/** With fewer runs than this, nothing is judged. */
export const MIN_RUNS = 10;
