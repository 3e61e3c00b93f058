import { groupsOf } from "@/lib/groups";
import { median, stepsOf } from "./statistics";

const [MINUTE, HOUR, DAY, WEEK] = [60_000, 3_600_000, 86_400_000, 604_800_000];

const FIRST_SATURDAY = Date.UTC(1970, 0, 3);

/** Where runs fall in the week or the day, going by how often they come. */
export interface Calendar {
  /** Runs in one cycle. */
  length: number;
  /** For each run, the others at the same place in the cycle. */
  peers: number[][];
  /** Whether a run's place has come only once, so that anything may be usual there. */
  isUntried(at: number): boolean;
  /** Whether runs `from` up to `to` are whole days of the week that have not been seen before, such as a first weekend. */
  areUntriedDays(from: number, to: number): boolean;
  /** Whether a weekend begins or ends with this run, in a history too short to know what weekends are like. */
  isWeekendEdge(at: number): boolean;
}

export function calendarOf(times: number[]): Calendar {
  const gap = median(stepsOf(times));
  const [first = 0, last = 0] = [times[0], times.at(-1)];
  const cycle = gap > 20 * HOUR || last - first >= 3 * WEEK ? WEEK : DAY;
  const hasCycle = gap >= MINUTE && gap <= cycle / 3.5;
  const slot = gap > 20 * HOUR ? DAY : gap;
  const length = Math.round(cycle / slot);
  const places = times.map((time, at) => (hasCycle ? Math.round((time - first) / slot) % length : at));
  const byPlace = groupsOf([...places.keys()], (at) => places[at]);
  const peers = places.map((place, at) => (byPlace.get(place) ?? []).filter((other) => other !== at));
  const dayOf = (at: number) => Math.floor((times[at] ?? 0) / DAY);
  const weekdayOf = (at: number) => new Date(times[at] ?? 0).getUTCDay();
  const lacksWeeks = cycle === DAY && gap >= 30 * MINUTE;
  return {
    length: hasCycle ? Math.min(length, times.length) : 7,
    peers,
    // More often than this, two days never fit in the runs that are read, and nothing could ever be said.
    isUntried: (at) => hasCycle && gap >= 30 * MINUTE && peers[at]?.length === 0,
    isWeekendEdge: (at) => lacksWeeks && dayOf(at) > dayOf(at - 2) && [1, 6].includes(weekdayOf(at)),
    areUntriedDays(from, to) {
      if (!lacksWeeks || dayOf(to - 1) - dayOf(from) > 2) return false;
      const startsDay = dayOf(from) > dayOf(from - 1);
      const isSaturdaySomewhere = Math.abs(((times[from] ?? 0) % WEEK) - FIRST_SATURDAY) <= 10 * HOUR;
      return startsDay || isSaturdaySomewhere;
    },
  };
}
