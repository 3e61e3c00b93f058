import { AppError } from "./errors";

/** Both ends are ISO 8601 in UTC with microseconds, and `end` is inclusive: "2026-11-04" covers that day. */
export interface TypedTime {
  start: string;
  end: string;
}

const MONTHS = "january february march april may june july august september october november december".split(
  " ",
);
const DAY = /^(?<year>\d{4})(?:[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)|(?<compact>\d{4}))(?!\d)/;
const DAY_MONTH_NAME = /^(?<day>\d\d?)(?:st|nd|rd|th)?[ .-]+(?<name>[a-z]{3,})[ .,-]+(?<year>\d{4})/;
const MONTH_NAME_DAY = /^(?<name>[a-z]{3,})[ .]+(?<day>\d\d?)(?:st|nd|rd|th)?[ ,]+(?<year>\d{4})/;
const YEAR_LAST = /^(?<first>\d\d?)[-/.](?<second>\d\d?)[-/.](?<year>\d{4})/;
// A + in a URL that was not encoded arrives as a space.
const CLOCK =
  /^(?:[t ,]+(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,](?<fraction>\d{1,9}))?)? ?(?<half>[ap]m)?)?(?: ?(?<utc>z|utc|gmt))?(?:(?<sign> ?[+-]| )(?<hours>\d\d):?(?<minutes>\d\d)?)?$/;

function readDay(text: string, refuse: (cause: string) => never): [number, number, number, string] {
  const match =
    DAY.exec(text) ?? DAY_MONTH_NAME.exec(text) ?? MONTH_NAME_DAY.exec(text) ?? YEAR_LAST.exec(text);
  const { year, month, day, compact, name, first, second } = match?.groups ?? refuse("is not a date");
  const rest = text.slice(match?.[0].length);
  if (compact) return [Number(year), Number(compact.slice(0, 2)), Number(compact.slice(2)), rest];
  if (name) return [Number(year), MONTHS.findIndex((full) => full.startsWith(name)) + 1, Number(day), rest];
  if (!first) return [Number(year), Number(month), Number(day), rest];
  const [low, high] = [Math.min(Number(first), Number(second)), Math.max(Number(first), Number(second))];
  if (high <= 12 && low !== high) refuse("could be day-first or month-first");
  return [Number(year), low, high, rest];
}

function isoOf(epochMs: number, micros: string): string {
  return `${new Date(epochMs).toISOString().slice(0, 19)}.${micros}Z`;
}

/** Milliseconds by which a zone's clocks are ahead of UTC at an instant. */
function offsetOf(zone: string, epochMs: number): number {
  return Date.parse(`${formatTime(new Date(epochMs).toISOString(), zone).replace(" ", "T")}Z`) - epochMs;
}

/** Reads a date or time as people type it. One without an offset is in `zone`. */
export function parseTypedTime(typed: string, zone = "UTC"): TypedTime {
  const refuse = (cause: string): never => {
    throw new AppError(
      "bad_time",
      `"${typed.trim()}" ${cause}. Write it like 2026-11-04 or 2026-11-04 13:30.`,
    );
  };
  const [year, month, day, rest] = readDay(typed.trim().toLowerCase().replace(/\s+/g, " "), refuse);
  const clock = CLOCK.exec(rest)?.groups ?? refuse("has a time or zone that cannot be read");
  const [typedHour = 0, minute = 0, second = 0] = [clock.hour, clock.minute, clock.second].map((part) =>
    Number(part ?? 0),
  );
  const hour = clock.half ? (typedHour % 12) + (clock.half === "pm" ? 12 : 0) : typedHour;
  const wall = new Date(Date.UTC(year, month - 1, day, hour, minute, second));
  const exists = wall.getUTCMonth() === month - 1 && wall.getUTCDate() === day && minute < 60 && second < 60;
  if (!exists || year < 1000 || year > 9998 || (clock.half && typedHour > 12))
    refuse("is not on the calendar");

  const statedOffset =
    (Number(clock.hours ?? 0) * 60 + Number(clock.minutes ?? 0)) *
    (clock.sign?.endsWith("-") ? -60_000 : 60_000);
  const toEpoch = (ms: number) =>
    clock.utc || clock.hours ? ms - statedOffset : ms - offsetOf(zone, ms - offsetOf(zone, ms));
  const spanSeconds = clock.second ? 1 : clock.hour ? 60 : 86_400;
  const fraction = clock.fraction?.slice(0, 6) ?? "";
  return {
    start: isoOf(toEpoch(wall.getTime()), fraction.padEnd(6, "0")),
    end: isoOf(toEpoch(wall.getTime() + (spanSeconds - 1) * 1000), fraction.padEnd(6, "9")),
  };
}

const formatters = new Map<string, Intl.DateTimeFormat>();

/** `2026-11-04 13:30:05` on the clocks of `zone`. Throws a RangeError for an unknown zone. */
export function formatTime(iso: string, zone: string): string {
  if (zone === "UTC") return new Date(iso).toISOString().slice(0, 19).replace("T", " ");
  // Swedish writes dates in ISO order.
  const formatter =
    formatters.get(zone) ??
    new Intl.DateTimeFormat("sv-SE", { timeZone: zone, dateStyle: "short", timeStyle: "medium" });
  formatters.set(zone, formatter);
  return formatter.format(new Date(iso));
}

export function knownZone(zone: string): string {
  try {
    return new Intl.DateTimeFormat("en", { timeZone: zone.trim() }).resolvedOptions().timeZone;
  } catch {
    throw new AppError("bad_time", "it must be a time zone, such as UTC or Asia/Seoul.");
  }
}
