import { plural } from "../text/format";
import { type Atom, type Container, type Frame, isAtom, numberText, shortName, type Value } from "./tree";
import { type Layout, type Leaf, pythonBrackets, type Spelling, write } from "./write";

const SELF_EVIDENT = new Set([
  "NaTType",
  "int",
  "float",
  "ellipsis",
  "complex",
  "datetime",
  "Timestamp",
  "date",
  "time",
]);
/** Line separators and the characters that reorder or hide text, which JSON leaves bare. */
const INVISIBLE = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069\ufeff]/g;

export function quote(text: string): string {
  return JSON.stringify(text).replace(
    INVISIBLE,
    (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function atomText(value: Atom): string {
  const { type, text, detail } = value;
  if (type === "bytes") return `b"${text}"`;
  if (type === "bytearray") return `bytearray(b"${text}")`;
  const spelled = SELF_EVIDENT.has(type) ? text : `${type}(${numberText(value) ?? quote(text).slice(1, -1)})`;
  return detail ? `${spelled} (${detail})` : spelled;
}

export function frameShape({ rowCount, columns }: Frame): string {
  const width = plural(columns.length, "column");
  if (rowCount !== null) return `${plural(rowCount, "row")} × ${width}`;
  return columns.length > 0 ? width : "…";
}

function brackets(container: Container): [string, string] {
  if (container.kind === "frame") {
    if (container.items.length > 0) return ["DataFrame([", "])"];
    const names = container.columns.map((column) => quote(column.name)).join(", ");
    return [`DataFrame(${frameShape(container)}${names && `: ${names}`}`, ")"];
  }
  // A call keeps its module: `os.system` says what `system` does not.
  if (container.kind === "call") return [`${container.className}(`, ")"];
  if (container.kind === "mapping" && container.className) return [`${shortName(container.className)}(`, ")"];
  return pythonBrackets(container);
}

function displaySpelling(spellString: (text: string) => string): Spelling {
  const spelling: Spelling = {
    leaf: (value: Leaf) => {
      if (typeof value === "string") return spellString(value);
      return isAtom(value) ? atomText(value) : String(value);
    },
    brackets,
    key: (key, container) =>
      "className" in container && container.className && typeof key === "string"
        ? `${spellString(key).slice(1, -1)}=`
        : `${write(key, spelling)}: `,
  };
  return spelling;
}

const DISPLAY = displaySpelling(quote);
const UNESCAPED = displaySpelling((text) => `"${text}"`);

/** JSON's spelling where JSON has one, and a readable one for Python's other types. */
export function display(value: Value, layout?: Layout): string {
  return write(value, DISPLAY, layout);
}

/** As `display`, with quotes, backslashes and line breaks standing in strings as they are. */
export function displayUnescaped(value: Value): string {
  return write(value, UNESCAPED);
}

/** A leaf without quotes or type, as a table cell or a CSV field holds it. */
export function plainText(value: Value, layout?: Layout): string {
  if (typeof value === "string") return value;
  return isAtom(value) ? value.text : display(value, layout);
}
