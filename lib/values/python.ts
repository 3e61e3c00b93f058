import { quote } from "./display";
import { type Atom, type Container, isAtom, type Value } from "./tree";
import { pythonBrackets, type Spelling, write } from "./write";

const ONE_LINE_LENGTH = 100;
const DOTTED_NAME = /^[A-Za-z_]\w*(\.[A-Za-z_]\w*)*$/;
const PLAIN_NUMBER = /^-?\d[\d.e+-]*$/i;

const floatLiteral = (text: string) => (PLAIN_NUMBER.test(text) ? text : `float(${quote(text)})`);

function durationLiteral(text: string): string {
  const [, days = 0, hours, minutes, seconds, micros = 0] =
    /^(?:(-?\d+) days?, )?(\d+):(\d+):(\d+)(?:\.(\d{6}))?/.exec(text) ?? [];
  const total = Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
  return `datetime.timedelta(days=${days}, seconds=${total}, microseconds=${Number(micros)})`;
}

function pendulumLiteral({ type, text }: Atom, zoneName?: string): string {
  if (type === "date") return `pendulum.parse(${quote(text)}).date()`;
  if (!/[+-]\d\d:\d\d(:\d\d)?$/.test(text)) return `pendulum.parse(${quote(text)}).naive()`;
  const instant = `pendulum.instance(datetime.datetime.fromisoformat(${quote(text)}))`;
  return zoneName ? `${instant}.in_timezone(${quote(zoneName)})` : instant;
}

function atomLiteral(value: Atom): string {
  const { type, text, detail } = value;
  const zoneName = detail && /^[\w/+-]+$/.test(detail) ? detail : undefined;
  if (value.pendulum) return pendulumLiteral(value, zoneName);
  const zone = zoneName && `zoneinfo.ZoneInfo(${quote(zoneName)})`;
  switch (type) {
    case "int":
    case "float":
      return floatLiteral(text);
    case "bytes":
      return `b"${text}"`;
    case "bytearray":
      return `bytearray(b"${text}")`;
    case "complex":
      return `complex(${quote(text)})`;
    case "datetime":
    case "date":
    case "time":
      return `datetime.${type}.fromisoformat(${quote(text)})${zone && type === "datetime" ? `.astimezone(${zone})` : ""}`;
    case "Timestamp":
      return `pandas.Timestamp(${quote(text)})${zone ? `.tz_convert(${zone})` : ""}`;
    case "timedelta":
    case "Timedelta":
      return durationLiteral(text);
    case "NaTType":
      return "pandas.NaT";
    case "Decimal":
      return `decimal.Decimal(${quote(text)})`;
    case "UUID":
      return `uuid.UUID(${quote(text)})`;
    case "Timezone":
      return `pendulum.timezone(${quote(text)})`;
    case "FixedTimezone":
      return `pendulum.parse(${quote(`2000-01-01T00:00:00${text}`)}).tzinfo`;
    case "ZoneInfo":
      return `zoneinfo.ZoneInfo(${quote(text)})`;
    case "ellipsis":
      return "...";
    default:
      return /^(u?int|float|complex)\d+$/.test(type) ? `numpy.${type}(${floatLiteral(text)})` : quote(text);
  }
}

function brackets(container: Container): [string, string] {
  if (container.kind === "frame") {
    const columns =
      container.items.length > 0
        ? ""
        : `, columns=[${container.columns.map(({ name }) => quote(name)).join(", ")}]`;
    return ["pandas.DataFrame([", `]${columns})`];
  }
  if (container.kind !== "call") return pythonBrackets(container);
  if (container.className === "numpy.array") return ["numpy.array(", ")"];
  // Pasting must not run what a stored value names, so the call is written as data.
  return [`(${quote(container.className)}, [`, "])"];
}

const PYTHON: Spelling = {
  leaf: (value) => {
    if (typeof value === "string") return quote(value);
    if (typeof value === "number") return String(value);
    if (isAtom(value)) return atomLiteral(value);
    return value === null ? "None" : value ? "True" : "False";
  },
  brackets,
  key: (key) => `${write(key, PYTHON)}: `,
};

/** An expression that rebuilds the value, given the modules it names. An instance becomes the dict of its fields. */
export function pythonLiteral(value: Value): string {
  const line = write(value, PYTHON, { limit: ONE_LINE_LENGTH });
  return line.length <= ONE_LINE_LENGTH ? line : write(value, PYTHON, { indent: true });
}

/** How Python reaches one item of a container: `["a"]`, `[0]`, `.iloc[0]` or `.name`. */
export function accessor(container: Container, index: number): string {
  if (container.kind === "frame") return `.iloc[${index}]`;
  if (container.kind !== "mapping") return `[${index}]`;
  const key = container.keys[index] ?? null;
  const isField = container.className && !container.className.startsWith("collections.");
  return isField && typeof key === "string" && DOTTED_NAME.test(key) ? `.${key}` : `[${write(key, PYTHON)}]`;
}
