/** The exact order of numbers, times and durations, from the text that shows them. */
import { compare } from "../text/compare";

const DECIMAL = /^([+-]?)(?=\.?\d)(\d*)\.?(\d*)(?:e([+-]?\d+))?$/i;
const INFINITY = /^[+-]?inf(inity)?$/i;
const TIME = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d{1,9}))?(?:([+-])(\d\d):(\d\d)(?::(\d\d))?)?$/;
const DURATION = /^(?:(-?\d+) days?, )?(\d+):(\d\d):(\d\d)(?:\.(\d{1,9}))?$/;

export interface Magnitude {
  /** The nearest float, which settles most comparisons. */
  near: number;
  /** As a decimal number. */
  exact: string;
}

const inSeconds = (hours = "0", minutes = "0", seconds = "0") =>
  Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
const inNanos = (seconds: number, fraction = "") =>
  `${BigInt(seconds) * 10n ** 9n + BigInt(fraction.padEnd(9, "0"))}e-9`;

function exactOf(text: string): string | undefined {
  if (DECIMAL.test(text)) return text;
  if (INFINITY.test(text)) return text.startsWith("-") ? "-Infinity" : "Infinity";
  const [, clock, fraction, sign, ...offset] = TIME.exec(text) ?? [];
  const wall = Date.parse(`${clock}Z`) / 1000;
  if (!Number.isNaN(wall)) return inNanos(wall + (sign === "-" ? 1 : -1) * inSeconds(...offset), fraction);
  const [duration, days = "0", hours, minutes, seconds, rest] = DURATION.exec(text) ?? [];
  return duration && inNanos(Number(days) * 86_400 + inSeconds(hours, minutes, seconds), rest);
}

/** A time counts in seconds since 1970, and as UTC if it has no offset. Undefined for other text, and for NaN. */
export function magnitudeOf(text: string): Magnitude | undefined {
  const exact = exactOf(text);
  return exact === undefined ? undefined : { near: Number(exact), exact };
}

/** The sign, the power of ten of the first digit, and the digits from there. */
function partsOf(exact: string): [sign: number, power: number, digits: string] {
  const [, sign, whole = "", fraction = "", exponent = "0"] = DECIMAL.exec(exact) ?? [];
  if (sign === undefined) return [Math.sign(Number(exact)), Infinity, ""];
  const digits = (whole + fraction).replace(/^0+/, "");
  if (digits === "") return [0, 0, ""];
  return [sign === "-" ? -1 : 1, digits.length - fraction.length + Number(exponent), digits];
}

export function compareMagnitudes(a: Magnitude, b: Magnitude): number {
  if (a.near !== b.near || a.exact === b.exact) return compare(a.near, b.near);
  const [[sign, power, digits], [otherSign, otherPower, otherDigits]] = [partsOf(a.exact), partsOf(b.exact)];
  const byDigits = compare(digits.padEnd(otherDigits.length, "0"), otherDigits.padEnd(digits.length, "0"));
  return compare(sign, otherSign) || sign * (compare(power, otherPower) || byDigits) || 0;
}
