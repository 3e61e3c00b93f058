import { type Atom, atom } from "./tree";

/** Python's `repr` of a float, with JSON's names for the three that have no digits. */
function floatText(value: number): string {
  if (!Number.isFinite(value)) return String(value);
  if (Object.is(value, -0)) return "-0.0";
  const size = Math.abs(value);
  if (size >= 1e16 || (size > 0 && size < 1e-4)) return value.toExponential().replace(/([+-])(\d)$/, "$10$2");
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

export const float = (value: number): Atom => atom("float", floatText(value));

/** The fewest digits that give this single-precision number back, as numpy prints it. */
export function float32(value: number): Atom {
  for (let digits = 1; digits <= 9 && value !== 0; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return float(short);
  }
  return float(value);
}

const BYTE_TEXT = Array.from({ length: 256 }, (_, byte) => {
  const named = { 9: "\\t", 10: "\\n", 13: "\\r", 34: '\\"', 92: "\\\\" }[byte];
  return (
    named ??
    (byte < 32 || byte > 126 ? `\\x${byte.toString(16).padStart(2, "0")}` : String.fromCharCode(byte))
  );
});

/** Its text is the inside of a double-quoted Python literal. */
export function bytesAtom(bytes: Uint8Array, type = "bytes"): Atom {
  return atom(type, Array.from(bytes, (byte) => BYTE_TEXT[byte]).join(""));
}

/** Two's complement, most significant byte first. */
export function signedInteger(bytes: Uint8Array): bigint {
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return BigInt.asIntN(bytes.length * 8, BigInt(`0x0${hex}`));
}

export function uuidAtom(value: bigint): Atom {
  const hex = BigInt.asUintN(128, value).toString(16).padStart(32, "0");
  return atom("UUID", hex.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-"));
}
