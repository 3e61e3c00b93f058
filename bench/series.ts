/** Seeded series such as pipelines make, some with events planted in them that anyone would point at in a chart. */

const [HOUR, DAY] = [3_600_000, 86_400_000];

interface Planted {
  kind: "spike" | "shift" | "stalled";
  at: number;
}

export interface Generated {
  family: string;
  times: number[];
  values: number[];
  planted: Planted[];
}

function dice(seed: number) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    const mixed = Math.imul(state ^ (state >>> 15), state | 1);
    const more = mixed ^ (mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61));
    return (((more ^ (more >>> 14)) >>> 0) + 0.5) / 2 ** 32;
  };
  const between = (low: number, high: number) => low + (high - low) * next();
  const normal = () => Math.sqrt(-2 * Math.log(next())) * Math.cos(2 * Math.PI * next());
  const poisson = (mean: number) => {
    let count = 0;
    for (let product = next(); product > Math.exp(-mean); product *= next()) count++;
    return count;
  };
  const pick = <T>(...items: T[]) => items[Math.floor(next() * items.length)] as T;
  return { next, between, normal, poisson, pick };
}

type Dice = ReturnType<typeof dice>;
type Maker = (time: Date, at: number) => number;
interface Family {
  make(roll: Dice): Maker;
  /** What may be planted in it. */
  takes?: Planted["kind"][];
  every?: number;
  runs?: [number, number];
}

const isWeekend = (time: Date) => time.getUTCDay() % 6 === 0;

/** A row count with 1% to 10% of noise, times a shape. */
const rows =
  (shapeOf: (roll: Dice) => Maker) =>
  (roll: Dice): Maker => {
    const [level, noise, shape] = [10 ** roll.between(2.7, 7), roll.between(0.01, 0.1), shapeOf(roll)];
    return (time, at) => Math.round(level * shape(time, at) * (1 + noise * roll.normal()));
  };

const summed =
  (start: (roll: Dice) => number, step: (roll: Dice) => Maker) =>
  (roll: Dice): Maker => {
    let total = start(roll);
    const next = step(roll);
    return (time, at) => {
      total += next(time, at);
      return total;
    };
  };

/** Fixes a parameter for the whole series. */
const withOne = (low: number, high: number, make: (one: number, roll: Dice) => Maker) => (roll: Dice) =>
  make(roll.between(low, high), roll);

const quietWeekends = withOne(0.05, 0.7, (share) => (time) => (isWeekend(time) ? share : 1));
const anyWeek = (roll: Dice): Maker => {
  const days = Array.from({ length: 7 }, () => Math.exp(0.6 * roll.normal()));
  return (time) => days[time.getUTCDay()] ?? 1;
};
const officeHours = withOne(
  0,
  0.4,
  (night) => (time) => (time.getUTCHours() >= 8 && time.getUTCHours() < 18 ? 1 : night),
);
const LEVELS: Planted["kind"][] = ["spike", "shift"];

export const ORDINARY: Record<string, Family> = {
  "row counts": { make: rows(() => () => 1), takes: LEVELS },
  "a month of row counts": { make: rows(() => () => 1), takes: LEVELS, runs: [24, 35] },
  "hourly row counts": { make: rows(() => () => 1), takes: LEVELS, every: HOUR, runs: [100, 200] },
  growing: { make: rows(withOne(0.002, 0.02, (rate) => (_, at) => 1 + rate * at)), takes: LEVELS },
  "quiet weekends": { make: rows(quietWeekends), takes: LEVELS },
  scores: { make: withOne(0.002, 0.015, (noise, roll) => () => 0.9 + noise * roll.normal()), takes: LEVELS },
  durations: {
    make: withOne(0.04, 0.13, (noise, roll) => () => 80 * Math.exp(noise * roll.normal())),
    takes: LEVELS,
  },
  counters: {
    make: summed(
      (roll) => roll.pick(0, 1e6, 1.8e9),
      rows(() => () => 1),
    ),
    takes: ["stalled"],
  },
  "counters that rest at weekends": {
    make: summed(
      () => 1e6,
      rows(() => (time) => Number(!isWeekend(time))),
    ),
    takes: ["stalled"],
  },
};

export const AWKWARD: Record<string, Family> = {
  "log-normal tails": {
    make: withOne(0.4, 1.2, (noise, roll) => () => Math.round(5000 * Math.exp(noise * roll.normal()))),
  },
  "Pareto tails": { make: withOne(1.5, 3, (power, roll) => () => 100 / roll.next() ** (1 / power)) },
  "Student tails": {
    make: withOne(
      0.01,
      0.06,
      (noise, roll) => () =>
        1000 *
        (1 +
          (noise * roll.normal()) /
            Math.sqrt((roll.normal() ** 2 + roll.normal() ** 2 + roll.normal() ** 2) / 3)),
    ),
  },
  "small counts": { make: withOne(0.5, 12, (mean, roll) => () => roll.poisson(mean)) },
  "2, then 3": { make: withOne(10, 35, (when) => (_, at) => (at < when ? 2 : 3)) },
  "mostly zero": {
    make: withOne(
      0.02,
      0.25,
      (chance, roll) => () => (roll.next() < chance ? Math.ceil(-4 * Math.log(roll.next())) : 0),
    ),
  },
  "fast growth": { make: rows(withOne(0.01, 0.08, (rate) => (_, at) => Math.exp(rate * at))) },
  "growth from nothing": { make: rows(() => (_, at) => at + 1) },
  "random walks": {
    make: summed(
      (roll) => roll.pick(0, 300, 5000),
      (roll) => () => 20 * roll.normal(),
    ),
  },
  "uneven totals": {
    make: summed(
      () => 0,
      (roll) => () => Math.round(100 * Math.exp(roll.normal())),
    ),
  },
  "slow counters": {
    make: summed(
      () => 50,
      withOne(0.4, 3, (mean, roll) => () => roll.poisson(mean)),
    ),
  },
  "random ids": { make: (roll) => () => Math.floor(roll.next() * 1e9) },
  "dates as numbers": {
    make: withOne(
      0,
      7,
      (cut) => (time) =>
        Number(
          time
            .toISOString()
            .slice(0, 10)
            .replaceAll("-", "")
            .slice(2 * Math.floor(cut / 2)),
        ),
    ),
  },
  "closed weekends": { make: rows(() => (time) => Number(!isWeekend(time))) },
  "a trickle at weekends": {
    make: (roll) => (time) => (isWeekend(time) ? roll.poisson(4) : Math.round(9000 + 400 * roll.normal())),
  },
  "busy Mondays": { make: rows(withOne(1.5, 6, (times) => (time) => (time.getUTCDay() === 1 ? times : 1))) },
  "any week": { make: rows(anyWeek) },
  "under two weeks": { make: (roll) => rows(roll.pick(anyWeek, quietWeekends))(roll), runs: [8, 14] },
  "under four weeks": { make: (roll) => rows(roll.pick(anyWeek, quietWeekends))(roll), runs: [14, 28] },
  "office hours": { make: rows(officeHours), every: HOUR, runs: [20, 200] },
  "a daily wave": {
    make: rows(() => (time) => 1 + 0.8 * Math.sin((time.getUTCHours() * Math.PI) / 12)),
    every: HOUR,
    runs: [20, 200],
  },
  "hourly, quiet weekends": { make: rows(quietWeekends), every: HOUR, runs: [60, 200] },
  "four a day, quiet weekends": { make: rows(quietWeekends), every: 6 * HOUR, runs: [30, 200] },
};

function plant(series: Generated, kind: Planted["kind"], at: number, roll: Dice): void {
  const { values, family } = series;
  const isScore = family === "scores";
  const factor = isScore
    ? roll.between(0.5, 0.82)
    : kind === "spike"
      ? roll.pick(0, 0.001, roll.between(0.05, 0.3), roll.between(2.5, 10))
      : roll.pick(roll.between(0.2, 0.55), roll.between(1.7, 4));
  const end = kind === "spike" ? at + 1 : values.length;
  for (let run = at; run < end; run++) {
    const value = (values[run] ?? 0) * factor;
    values[run] =
      kind === "stalled" ? (values[at - 1] ?? 0) : Number.isInteger(values[run]) ? Math.round(value) : value;
  }
  series.planted.push({ kind, at });
}

/** `events` are planted at least ten runs apart, and after two weeks of history. A series takes one stall at most. */
export function generate(family: string, seed: number, events = 0): Generated {
  const { make, takes = [], every = DAY, runs = [40, 200] } = ORDINARY[family] ?? (AWKWARD[family] as Family);
  const roll = dice(seed * 1000 + [...family].reduce((sum, letter) => sum + letter.charCodeAt(0), 0));
  const start = Date.UTC(2026, 0, 1) + Math.floor(roll.between(0, 365 * DAY) / every) * every;
  const times = Array.from({ length: Math.floor(roll.between(...runs)) }, (_, at) => start + at * every);
  const next = make(roll);
  const series: Generated = {
    family,
    times,
    values: times.map((time, at) => next(new Date(time), at)),
    planted: [],
  };
  for (
    let from = every === DAY ? 14 : 48;
    series.planted.length < (takes.includes("stalled") ? Math.min(events, 1) : events);
  ) {
    const kind = roll.pick(...takes);
    const latest = times.length - { spike: 1, shift: 5, stalled: 8 }[kind];
    if (from > latest) break;
    const at = Math.round(
      roll.between(from, series.planted.length + 1 < events ? (from + latest) / 2 : latest),
    );
    plant(series, kind, at, roll);
    from = at + 10;
  }
  return series;
}
