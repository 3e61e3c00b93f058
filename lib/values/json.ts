import {
  atom,
  DecodeError,
  ELLIPSIS,
  MAX_DEPTH,
  type Mapping,
  mapping,
  sequence,
  sharedKeys,
  type Value,
} from "./tree";

export interface JsonOptions {
  /** The text is only the start of a document: close what is open and mark the place. */
  partial?: boolean;
  /** Replaces each object once it has been read. */
  revive?: (object: Mapping) => Value;
}

const [QUOTE, BACKSLASH, COMMA, COLON, MINUS, ZERO, NINE] = [34, 92, 44, 58, 45, 48, 57];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [91, 93, 123, 125];
const NUMBER = /-?(?:0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?/y;
const CUT_SCALAR = /[\w.+-]*$/y;
const SAFE_DIGITS = 15;
const WORDS: [string, Value][] = [
  ["null", null],
  ["true", true],
  ["false", false],
  ...["NaN", "Infinity", "-Infinity"].map((word): [string, Value] => [word, atom("float", word)]),
];

/** Reads JSON as Python's `json` writes it, keeping every digit, the key order and duplicate keys. */
export function parseJson(text: string, options: JsonOptions = {}): Value {
  return new JsonReader(text, options).document();
}

/** The value of a string that is itself a JSON object, list or string, else undefined. */
export function parseJsonText(text: string, options?: JsonOptions): Value | undefined {
  if (!/^\s*[[{"]/.test(text)) return undefined;
  try {
    return parseJson(text, options);
  } catch {
    return undefined;
  }
}

/** The length of a string literal's body without a last escape that was cut short. */
export function wholeEscapesLength(body: string): number {
  const last = body.lastIndexOf("\\");
  if (last < 0 || isEscaped(body, last)) return body.length;
  return body.length - last < (body[last + 1] === "u" ? 6 : 2) ? last : body.length;
}

export function isEscaped(text: string, index: number): boolean {
  let start = index;
  while (text.charCodeAt(start - 1) === BACKSLASH) start--;
  return (index - start) % 2 === 1;
}

class JsonReader {
  private at = 0;
  private cut = false;
  /** The previous object's keys at each depth. */
  private readonly shapes: Value[][] = [];

  constructor(
    private readonly text: string,
    private readonly options: JsonOptions,
  ) {}

  document(): Value {
    const value = this.value(0);
    if (!Number.isNaN(this.peek())) this.fail();
    return value;
  }

  private value(depth: number): Value {
    if (depth > MAX_DEPTH) throw new DecodeError(`It is nested more than ${MAX_DEPTH} levels deep.`);
    const code = this.peek();
    if (code === QUOTE) return this.string();
    if (code === OPEN_OBJECT) return this.object(depth);
    if (code === OPEN_LIST) return this.list(depth);
    CUT_SCALAR.lastIndex = this.at;
    if (this.options.partial && CUT_SCALAR.test(this.text)) return this.stop();
    return this.smallInteger() ?? this.scalar();
  }

  private list(depth: number): Value {
    const items: Value[] = [];
    for (let more = this.open(CLOSE_LIST); more; more = this.next(CLOSE_LIST)) {
      items.push(this.value(depth + 1));
    }
    return sequence("list", items.slice());
  }

  private object(depth: number): Value {
    const keys: Value[] = [];
    const items: Value[] = [];
    for (let more = this.open(CLOSE_OBJECT); more; more = this.next(CLOSE_OBJECT)) {
      keys.push(this.peek() === QUOTE ? this.string() : this.expectEnd());
      if (this.peek() === COLON) this.at++;
      else this.expectEnd();
      items.push(this.value(depth + 1));
    }
    const shape = sharedKeys(keys, this.shapes[depth]);
    this.shapes[depth] = shape;
    // `slice` drops the spare capacity that `push` reserves, which is most of a small array.
    const object = mapping(shape, items.slice());
    return this.options.revive ? this.options.revive(object) : object;
  }

  private open(close: number): boolean {
    this.at++;
    if (this.peek() !== close) return true;
    this.at++;
    return false;
  }

  private next(close: number): boolean {
    if (this.cut) return false;
    const code = this.peek();
    if (code === COMMA || code === close) this.at++;
    else if (!this.options.partial || !Number.isNaN(code)) this.fail();
    return code !== close;
  }

  private string(): string {
    const { text } = this;
    const start = this.at;
    let plain = true;
    for (let i = start + 1; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (code === QUOTE) {
        const value = plain ? text.slice(start + 1, i) : this.unescape(text.slice(start, i + 1));
        this.at = i + 1;
        return value;
      }
      if (code === BACKSLASH) i++;
      if (code === BACKSLASH || code < 32) plain = false;
    }
    if (!this.options.partial) this.fail(text.length);
    const body = text.slice(start + 1);
    const value = this.unescape(`"${body.slice(0, wholeEscapesLength(body))}"`);
    this.stop();
    return value + ELLIPSIS.text;
  }

  private unescape(literal: string): string {
    try {
      return JSON.parse(literal);
    } catch {
      return this.fail();
    }
  }

  /** The commonest number, read without allocating. */
  private smallInteger(): number | undefined {
    const { text, at } = this;
    let end = at;
    let value = 0;
    let code = text.charCodeAt(end);
    for (; code >= ZERO && code <= NINE; code = text.charCodeAt(++end)) value = value * 10 + code - ZERO;
    const digits = end - at;
    const ended = code === COMMA || code === CLOSE_LIST || code === CLOSE_OBJECT;
    if (!ended || digits === 0 || digits > SAFE_DIGITS || (digits > 1 && text[at] === "0")) return undefined;
    this.at = end;
    return value;
  }

  private scalar(): Value {
    NUMBER.lastIndex = this.at;
    const match = NUMBER.exec(this.text);
    if (match) {
      const [text, fraction, exponent] = match;
      this.at += text.length;
      if (fraction || exponent) return atom("float", text);
      const negativeZero = text.charCodeAt(0) === MINUS && text.charCodeAt(1) === ZERO;
      return Number.isSafeInteger(Number(text)) && !negativeZero ? Number(text) : atom("int", text);
    }
    const [word, value] = WORDS.find(([word]) => this.text.startsWith(word, this.at)) ?? this.fail();
    this.at += word.length;
    return value;
  }

  /** The next character that is not white space; NaN at the end. */
  private peek(): number {
    let code = this.text.charCodeAt(this.at);
    while (code === 32 || code === 10 || code === 13 || code === 9) code = this.text.charCodeAt(++this.at);
    return code;
  }

  private expectEnd(): Value {
    return this.options.partial && this.at >= this.text.length ? this.stop() : this.fail();
  }

  private stop(): Value {
    this.at = this.text.length;
    this.cut = true;
    return ELLIPSIS;
  }

  private fail(at = this.at): never {
    const place = at >= this.text.length ? "it ends too early" : `character ${at + 1} is unexpected`;
    throw new DecodeError(`It is not valid JSON: ${place}.`);
  }
}
