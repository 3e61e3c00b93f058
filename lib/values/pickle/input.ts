import { signedInteger } from "../atoms";
import { DecodeError, ELLIPSIS, integer } from "../tree";
import type { Pickled } from "./objects";

const MAX_INTEGER_BYTES = 8192;

export class EndOfInput extends DecodeError {}

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

/** The operands of a pickle's instructions. No length is believed until the bytes are there. */
export class Input {
  private at = 0;
  private readonly view: DataView;

  /** When `partial`, a string that runs past the end is read as far as it goes. */
  constructor(
    private readonly data: Uint8Array,
    private readonly partial: boolean,
  ) {
    this.view = new DataView(data.buffer, data.byteOffset, data.byteLength);
  }

  private skip(length: number): number {
    if (length > this.data.length - this.at) throw new EndOfInput("The pickle ends too early.");
    this.at += length;
    return this.at - length;
  }

  unsigned(size: 1 | 2 | 4 | 8): number {
    const at = this.skip(size);
    if (size === 1) return this.view.getUint8(at);
    if (size === 2) return this.view.getUint16(at, true);
    return size === 4 ? this.view.getUint32(at, true) : Number(this.view.getBigUint64(at, true));
  }

  int32(): number {
    return this.view.getInt32(this.skip(4), true);
  }

  double(): number {
    return this.view.getFloat64(this.skip(8));
  }

  bytes(lengthSize: 1 | 4 | 8): Uint8Array {
    const stated = this.unsigned(lengthSize);
    const start = this.skip(this.partial ? Math.min(stated, this.data.length - this.at) : stated);
    return this.data.subarray(start, this.at);
  }

  string(lengthSize: 1 | 4 | 8): string {
    const text = utf8.decode(this.bytes(lengthSize));
    return this.partial && this.at === this.data.length ? text + ELLIPSIS.text : text;
  }

  long(lengthSize: 1 | 4): Pickled {
    const length = this.unsigned(lengthSize);
    if (length > MAX_INTEGER_BYTES) throw new DecodeError("It holds an integer of more than 19,000 digits.");
    const start = this.skip(length);
    return integer(signedInteger(Uint8Array.from(this.data.subarray(start, this.at)).reverse())) as Pickled;
  }

  line(): string {
    const end = this.data.indexOf(10, this.at);
    const start = this.skip(end < 0 ? Infinity : end + 1 - this.at);
    return utf8.decode(this.data.subarray(start, end));
  }
}
