const [QUOTE, BACKSLASH, COMMA, COLON, SPACE] = [34, 92, 44, 58, 32];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [91, 93, 123, 125];

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const BEFORE_VALUE = new RegExp(
  String.raw`^\s*\{(?:\s*${STRING}\s*:\s*(?:${STRING}|[\w.+-]+)\s*,)*?\s*"value"\s*:`,
);

/** Where the member `value` begins in Airflow's answer about one XCom. Only scalars come before it. */
export const valueOffset = (start: Buffer) => BEFORE_VALUE.exec(start.toString("latin1"))?.[0].length;

/**
 * Cuts one JSON value out of the bytes that it begins, without parsing it, so that no digit can change.
 * Airflow 3 sends it compact and Airflow 2 indented; it comes out spaced as Airflow stores it.
 */
export class ValueCutter {
  hasEnded = false;
  private depth = 0;
  private inString = false;
  private escaped = false;

  push(chunk: Uint8Array): Buffer {
    const out = Buffer.allocUnsafe(this.hasEnded ? 0 : chunk.length * 2);
    let length = 0;
    for (let at = 0; at < chunk.length && !this.hasEnded; at++) {
      const byte = chunk[at] as number;
      if (this.inString) {
        this.inString = this.escaped || byte !== QUOTE;
        this.escaped = !this.escaped && byte === BACKSLASH;
        out[length++] = byte;
      } else if (this.depth === 0 && (byte === COMMA || byte === CLOSE_OBJECT)) this.hasEnded = true;
      else if (byte > SPACE) {
        out[length++] = byte;
        if (byte === QUOTE) this.inString = true;
        else if (byte === COMMA || byte === COLON) out[length++] = SPACE;
        else if (byte === OPEN_LIST || byte === OPEN_OBJECT) this.depth++;
        else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) this.depth--;
      }
    }
    return out.subarray(0, length);
  }
}
