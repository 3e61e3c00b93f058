import { bytesAtom, uuidAtom } from "../atoms";
import { decimal } from "../envelopes";
import { datetime, NANOS, offsetOfWallTime, offsetText, timedelta, timeOfDay, type Zone } from "../time";
import { atom, numberText, ofPendulum, type Sequence, sequence, shortName, type Value } from "../tree";
import {
  bigintOf,
  bytesOf,
  type ClassReader,
  entryOf,
  type Instance,
  instanceOf,
  isInstance,
  itemsOf,
  numberOf,
  type Pickled,
  stringOf,
  unfamiliar,
} from "./objects";

/** Protocol 2 has no bytes, and writes a call that encodes a string. */
export function rawBytes(part: Pickled | undefined): Uint8Array {
  if (!isInstance(part)) return bytesOf(part);
  const [source] = part.args;
  if (part.name === "_codecs.encode" && part.args[1] === "latin1") {
    return Uint8Array.from(stringOf(source), (character) => character.charCodeAt(0));
  }
  if (part.name !== "builtins.bytes" && part.name !== "builtins.bytearray") return unfamiliar();
  return source === undefined ? new Uint8Array() : rawBytes(source);
}

function durationNanos(part: Pickled | undefined): bigint {
  const [days, seconds, micros] = instanceOf(part).args;
  return (bigintOf(days) * 86_400n + bigintOf(seconds)) * NANOS + bigintOf(micros) * 1000n;
}

const NAMED_ZONE = /^(zoneinfo\.ZoneInfo|pendulum\.tz\.timezone\.Timezone)(\._unpickle)?$|^pytz\._p$/;

export function zoneOf(part: Pickled | undefined): Zone | null {
  if (part === undefined || part === null) return null;
  const { name, args } = instanceOf(part);
  if (NAMED_ZONE.test(name)) return stringOf(args[0]);
  if (name === "pytz._UTC") return "UTC";
  if (name === "pytz.FixedOffset") return numberOf(args[0]) * 60;
  if (name === "pendulum.tz.timezone.FixedTimezone") return numberOf(args[0]);
  return name === "datetime.timezone" ? Number(durationNanos(args[0]) / NANOS) : unfamiliar();
}

function wallSeconds([year = 1970, month = 1, day = 1, hour = 0, minute = 0, second = 0]: number[]): number {
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  return date.setUTCHours(hour, minute, second) / 1000;
}

function clockReading(fields: number[], tz: Pickled | undefined, fold: boolean): Value {
  const zone = zoneOf(tz);
  const wall = wallSeconds(fields);
  // A pytz zone carries the one offset that it was localized to.
  const stated = isInstance(tz) && tz.name === "pytz._p" ? tz.args[1] : undefined;
  const offset = typeof stated === "number" ? stated : offsetOfWallTime(zone ?? 0, wall, fold);
  const value = datetime(
    BigInt(wall - offset) * NANOS + BigInt(fields[6] ?? 0) * 1000n,
    zone === null ? null : offset,
  );
  return typeof zone === "string" && zone !== "UTC" ? { ...value, detail: zone } : value;
}

/** `datetime` packs its fields into bytes, most significant first. */
function unpack({ args }: Instance, widths: number[]): number[] {
  const bytes = rawBytes(args[0]);
  let at = 0;
  const fields = widths.map((width) => {
    at += width;
    return bytes.subarray(at - width, at).reduce((sum, byte) => sum * 256 + byte, 0);
  });
  return at === bytes.length ? fields : unfamiliar();
}

const packedDatetime: ClassReader = (object) => {
  const [year = 0, month = 0, ...rest] = unpack(object, [2, 1, 1, 1, 1, 1, 3]);
  return clockReading([year, month & 127, ...rest], object.args[1], month > 127);
};

const packedTime: ClassReader = (object) => {
  const [hour = 0, minute = 0, second = 0, micros = 0] = unpack(object, [1, 1, 1, 3]);
  const time = timeOfDay(BigInt((hour & 127) * 3600 + minute * 60 + second) * NANOS + BigInt(micros) * 1000n);
  const zone = zoneOf(object.args[1]);
  return typeof zone === "number"
    ? { ...time, text: time.text + offsetText(zone) }
    : { ...time, detail: zone ?? undefined };
};

const packedDate: ClassReader = (object) =>
  atom("date", datetime(BigInt(wallSeconds(unpack(object, [2, 1, 1]))) * NANOS, null).text.slice(0, 10));

const bytes: ClassReader = (object, { charge }) => {
  const data = rawBytes(object);
  charge(data.length / 4);
  return bytesAtom(data, object.name === "builtins.bytearray" ? "bytearray" : "bytes");
};

const set: ClassReader = ({ name, args }, { convert }) =>
  sequence(shortName(name) as Sequence["type"], itemsOf(args[0]).map(convert));

const complex: ClassReader = ({ args }, { convert }) => {
  const [real, imaginary] = [0, 1].map((index) => numberText(convert(args[index])) ?? unfamiliar());
  return atom("complex", `(${real}${imaginary?.startsWith("-") ? "" : "+"}${imaginary}j)`);
};

const namedZone: ClassReader = ({ name, args }) =>
  atom(shortName(name.replace("._unpickle", "")), stringOf(args[0]));

export const STANDARD_READERS: [string, ClassReader][] = [
  ["_codecs.encode", bytes],
  ["builtins.bytes", bytes],
  ["builtins.bytearray", bytes],
  ["builtins.set", set],
  ["builtins.frozenset", set],
  ["builtins.complex", complex],
  ["datetime.datetime", packedDatetime],
  ["datetime.date", packedDate],
  ["datetime.time", packedTime],
  ["datetime.timedelta", (object) => timedelta(durationNanos(object))],
  ["decimal.Decimal", ({ args }) => decimal(stringOf(args[0]))],
  ["uuid.UUID", ({ state }) => uuidAtom(bigintOf(entryOf(state, "int")))],
  [
    "pendulum.datetime.DateTime",
    ({ args }) => ofPendulum(clockReading(args.slice(0, 7).map(numberOf), args[7], false)),
  ],
  ["pendulum.date.Date", (...stored) => ofPendulum(packedDate(...stored))],
  ["zoneinfo.ZoneInfo._unpickle", namedZone],
  ["pendulum.tz.timezone.Timezone._unpickle", namedZone],
];
