import { datetime, offsetText, secondsToNanos, timedelta, type Zone } from "./time";
import {
  atom,
  DecodeError,
  field,
  isMapping,
  isSequence,
  type Mapping,
  numberText,
  ofPendulum,
  type Sequence,
  sequence,
  shortName,
  type Value,
} from "./tree";

type Reader = (data: Value, className: string) => Value;

/** "PAR1", with which every Parquet file starts. */
export const PARQUET_HEX = "50415231";

/** Version 1 stored whatever `tzname()` gave. These are the ones Airflow reads back. */
const ZONE_ABBREVIATIONS = new Map<string, Zone>([
  ["EDT", -4 * 3600],
  ["CDT", -5 * 3600],
  ["MDT", -6 * 3600],
  ["PDT", -7 * 3600],
  ["CEST", "CET"],
]);

function damaged(): never {
  throw new DecodeError("The data does not fit the class.");
}

const text = (data: Value) => (typeof data === "string" ? data : damaged());
const digits = (data: Value | undefined) => numberText(data) ?? damaged();
const toNanos = (data: Value | undefined) => secondsToNanos(Number(digits(data)));

const collection: Reader = (data, className) =>
  isSequence(data) ? sequence(shortName(className) as Sequence["type"], data.items) : damaged();

const instant: Reader = (data) => {
  const nanos = toNanos(isMapping(data) ? field(data, "timestamp") : data);
  const tz = isMapping(data) ? field(data, "tz") : "UTC";
  const zone = isSequence(tz) ? tz.items[0] : tz;
  if (zone === null) return { ...datetime(nanos, null), detail: "naive, read as UTC" };
  if (zone === "") return { ...datetime(nanos, 0), detail: "zone not stored" };
  if (typeof zone === "number") return datetime(nanos, zone);
  if (typeof zone !== "string") return damaged();
  return datetime(nanos, ZONE_ABBREVIATIONS.get(zone) ?? zone);
};

const date: Reader = (data) => (/^\d{4}-\d\d-\d\d$/.test(text(data)) ? atom("date", text(data)) : damaged());

const timezone: Reader = (data, className) =>
  atom(shortName(className), typeof data === "number" ? offsetText(data) : text(data));

const DECIMAL = /^[+-]?((\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?|s?nan\d*|inf(inity)?)$/i;

export const decimal = (data: Value): Value =>
  atom("Decimal", typeof data === "string" && DECIMAL.test(data) ? data : digits(data));

const uuid: Reader = (data) => (/^[\da-f-]{36}$/i.test(text(data)) ? atom("UUID", text(data)) : damaged());

const frame: Reader = (data) =>
  text(data).startsWith(PARQUET_HEX)
    ? { kind: "frame", columns: [], rowCount: null, items: [], parquet: text(data) }
    : damaged();

const numpyScalar: Reader = (data, className) =>
  typeof data === "boolean" ? data : atom(shortName(className), digits(data));

const READERS = new Map<string, Reader>([
  ["builtins.tuple", collection],
  ["builtins.set", collection],
  ["builtins.frozenset", collection],
  // A mapped task's values, returned as they came. The next task gets a plain list.
  [
    "airflow.sdk.execution_time.lazy_sequence.LazyXComSequence",
    (data) => (isSequence(data) ? data : damaged()),
  ],
  ["datetime.datetime", instant],
  ["pendulum.datetime.DateTime", (...stored) => ofPendulum(instant(...stored))],
  ["datetime.date", date],
  ["pendulum.date.Date", (...stored) => ofPendulum(date(...stored))],
  ["datetime.timedelta", (data) => timedelta(toNanos(data))],
  ["pendulum.tz.timezone.Timezone", timezone],
  ["pendulum.tz.timezone.FixedTimezone", timezone],
  ["zoneinfo.ZoneInfo", timezone],
  ["decimal.Decimal", decimal],
  ["uuid.UUID", uuid],
  ["pandas.core.frame.DataFrame", frame],
  ["pandas.DataFrame", frame],
]);

/** The short names of `__type` that Airflow still reads. */
const LEGACY_TYPES = new Map([
  ...["tuple", "set", "frozenset"].map((name) => [name, `builtins.${name}`] as const),
  ...["datetime", "timedelta"].map((name) => [name, `datetime.${name}`] as const),
]);

const NUMPY_SCALAR = /^numpy\.(u?int\d+|float\d+|complex\d+|bool_?)$/;
const ENCRYPTING_CLASS = /^(deltalake|pyiceberg)\./;

function instance(className: string, version: Value, data: Value): Value {
  const note = ENCRYPTING_CLASS.test(className)
    ? "Airflow encrypted the option values; they are shown as stored."
    : `The stored data of ${className} (version ${numberText(version) ?? "unknown"}). The class itself is not loaded.`;
  return isMapping(data) && !data.className
    ? { ...data, className, note }
    : { kind: "call", className, items: [data], note };
}

function open(raw: Mapping, className: string, version: Value, data: Value | undefined): Value {
  const read = READERS.get(className) ?? (NUMPY_SCALAR.test(className) ? numpyScalar : undefined);
  try {
    if (data === undefined) damaged();
    return read ? read(data, className) : instance(className, version, data);
  } catch {
    return { ...raw, note: "This envelope's data does not fit its class, so it is shown as stored." };
  }
}

/** Turns an object that Airflow's serializer wrote into the value it stands for. Others pass through. */
export function openEnvelope(object: Mapping): Value {
  const size = object.keys.length;
  if (size < 2 || size > 3 || !String(object.keys[0]).startsWith("__")) return object;
  const className = field(object, "__classname__");
  const version = field(object, "__version__");
  if (typeof className === "string" && version !== undefined) {
    return open(object, className, version, field(object, "__data__"));
  }
  const legacyType = field(object, "__type");
  const legacyData = field(object, "__var");
  if (size > 2 || typeof legacyType !== "string" || legacyData === undefined) return object;
  return legacyType === "dict"
    ? legacyData
    : open(object, LEGACY_TYPES.get(legacyType) ?? legacyType, 0, legacyData);
}
