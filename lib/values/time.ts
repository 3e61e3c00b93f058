import { type Atom, atom, DecodeError } from "./tree";

export const NANOS = 1_000_000_000n;
const DAY_SECONDS = 86_400n;

/** A zone's name, or its offset in seconds. */
export type Zone = string | number;

const pad = (value: number | bigint, width = 2) => String(value).padStart(width, "0");

const decimals = (nanos: bigint) => (nanos === 0n ? "" : `.${pad(nanos, 9).replace(/000$/, "")}`);

function floorDivide(value: bigint, divisor: bigint): [quotient: bigint, remainder: bigint] {
  const remainder = ((value % divisor) + divisor) % divisor;
  return [(value - remainder) / divisor, remainder];
}

/** Rounds to microseconds, as Python does when it builds a datetime or timedelta from a float. */
export function secondsToNanos(seconds: number): bigint {
  if (!Number.isFinite(seconds)) throw new DecodeError("The time is not a number.");
  const whole = Math.trunc(seconds);
  return BigInt(whole) * NANOS + BigInt(Math.round((seconds - whole) * 1e6)) * 1000n;
}

const offsetFormats = new Map<string, Intl.DateTimeFormat>();

/** Seconds east of UTC at an instant. Throws for a name that is no zone. */
function offsetAt(zone: Zone, epochSeconds: number): number {
  if (typeof zone === "number") return zone;
  if (zone === "UTC") return 0;
  const format =
    offsetFormats.get(zone) ?? new Intl.DateTimeFormat("en", { timeZone: zone, timeZoneName: "longOffset" });
  offsetFormats.set(zone, format);
  const [, sign, hours = 0, minutes = 0, seconds = 0] =
    /GMT([+-])(\d+):(\d+)(?::(\d+))?/.exec(format.format(epochSeconds * 1000)) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
}

/** The offset of a clock reading. Where clocks changed, `fold` picks the later rule, as in Python. */
export function offsetOfWallTime(zone: Zone, wallSeconds: number, fold: boolean): number {
  const earlier = offsetAt(zone, wallSeconds - 86_400);
  const later = offsetAt(zone, wallSeconds + 86_400);
  const fits = (offset: number) => offsetAt(zone, wallSeconds - offset) === offset;
  return (fits(earlier) === fits(later) ? fold : fits(later)) ? later : earlier;
}

/** Takes a zone's name, or an offset spelled `+09:00` or `UTC+09:00`. */
export function parseZone(text: string): Zone {
  const [, sign, hours, minutes, seconds = 0] = /^(?:UTC)?([+-])(\d\d):(\d\d)(?::(\d\d))?$/.exec(text) ?? [];
  return sign ? Number(`${sign}1`) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)) : text;
}

export const NANOS_PER_UNIT = new Map([
  ["D", 86_400_000_000_000n],
  ["s", NANOS],
  ["ms", 1_000_000n],
  ["us", 1000n],
  ["ns", 1n],
]);

export const NOT_A_TIME = atom("NaTType", "NaT");

/** A time of day, as `isoformat` spells it. */
export const timeOfDay = (nanos: bigint): Atom => atom("time", wallTimeText(nanos).slice(11));

export function offsetText(offset: number): string {
  const size = Math.abs(offset);
  const seconds = size % 60 ? `:${pad(size % 60)}` : "";
  return `${offset < 0 ? "-" : "+"}${pad(Math.floor(size / 3600))}:${pad(Math.floor(size / 60) % 60)}${seconds}`;
}

/** Python's `isoformat` without an offset, with nine decimals where there are nanoseconds. */
function wallTimeText(nanos: bigint): string {
  const [seconds, fraction] = floorDivide(nanos, NANOS);
  const date = new Date(Number(seconds) * 1000);
  const year = date.getUTCFullYear();
  if (!(year >= 1 && year <= 9999)) throw new DecodeError("The year is out of range.");
  return date.toISOString().slice(0, 19) + decimals(fraction);
}

/** An instant as the clock in its zone showed it. Without a zone it has no offset. */
export function datetime(epochNanos: bigint, zone: Zone | null, type = "datetime"): Atom {
  if (zone === null) return atom(type, wallTimeText(epochNanos));
  const offset = offsetAt(zone, Number(floorDivide(epochNanos, NANOS)[0]));
  const text = wallTimeText(epochNanos + BigInt(offset) * NANOS) + offsetText(offset);
  return atom(type, text, typeof zone === "string" && zone !== "UTC" ? zone : undefined);
}

/** Spelled as Python prints it: `-1 day, 23:59:58.500000`. */
export function timedelta(nanos: bigint, type = "timedelta"): Atom {
  const [allSeconds, fraction] = floorDivide(nanos, NANOS);
  const [days, seconds] = floorDivide(allSeconds, DAY_SECONDS);
  const dayText = days === 0n ? "" : `${days} ${days === 1n || days === -1n ? "day" : "days"}, `;
  const clock = `${seconds / 3600n}:${pad((seconds / 60n) % 60n)}:${pad(seconds % 60n)}`;
  return atom(type, `${dayText}${clock}${decimals(fraction)}`);
}
