import { float } from "../atoms";
import { DecodeError, ELLIPSIS } from "../tree";
import { EndOfInput, Input } from "./input";
import {
  type Collection,
  collection,
  type Instance,
  isCollection,
  isGlobal,
  isInstance,
  itemsOf,
  type Pickled,
  stringOf,
  unfamiliar,
} from "./objects";

const STOP = 0x2e;
const PYTHON_2_MODULE = /^(__builtin__|copy_reg)$/;

function global(module: string, name: string): Pickled {
  const renamed = PYTHON_2_MODULE.test(module) ? (module === "copy_reg" ? "copyreg" : "builtins") : module;
  return { kind: "global", name: `${renamed}.${name}` };
}

/** Records a call without making it. */
function call(callable: Pickled, args: Pickled[]): Pickled {
  const instance = (name: string, all = args): Instance => ({
    kind: "instance",
    name,
    args: all,
    elements: [],
    entries: [],
  });
  if (!isGlobal(callable)) return instance("call", [callable, ...args]);
  const [first, second] = args;
  if (callable.name === "builtins.getattr" && isGlobal(first) && typeof second === "string") {
    return { kind: "global", name: `${first.name}.${second}`.slice(0, 1000) };
  }
  return instance(callable.name);
}

/** Follows a pickle's instructions (protocols 2 to 5) to the objects they describe. Nothing is imported or called. */
export class Machine {
  private stack: Pickled[] = [];
  /** The stacks below each open mark. */
  private readonly marked: Pickled[][] = [];
  private readonly memo: Pickled[] = [];
  private readonly input: Input;
  /** Calls whose results the pickle throws away. Python would make them all the same. */
  readonly discarded: Pickled[] = [];

  constructor(
    bytes: Uint8Array,
    private readonly partial: boolean,
  ) {
    this.input = new Input(bytes, partial);
  }

  run(): Pickled {
    try {
      for (let code = this.input.unsigned(1); code !== STOP; code = this.input.unsigned(1)) {
        const result = this.execute(code);
        if (result !== undefined) this.stack.push(result);
      }
    } catch (error) {
      if (this.partial && error instanceof EndOfInput) return this.finishEarly();
      throw error;
    }
    const result = this.pop();
    for (const stack of [...this.marked, this.stack]) this.discard(stack);
    return result;
  }

  /** Returns what the instruction pushes, if anything. The names are those in Python's `pickletools`. */
  // biome-ignore format: a table reads best one row a line
  private execute(code: number): Pickled | undefined {
    const { input } = this;
    switch (code) {
      case 0x80 /* PROTO */: return input.unsigned(1) > 5 ? this.unsupported() : undefined;
      case 0x95 /* FRAME */: return void input.unsigned(8);
      case 0x4e /* NONE */: return null;
      case 0x88 /* NEWTRUE */: return true;
      case 0x89 /* NEWFALSE */: return false;
      case 0x4b /* BININT1 */: return input.unsigned(1);
      case 0x4d /* BININT2 */: return input.unsigned(2);
      case 0x4a /* BININT */: return input.int32();
      case 0x8a /* LONG1 */: return input.long(1);
      case 0x8b /* LONG4 */: return input.long(4);
      case 0x47 /* BINFLOAT */: return float(input.double());
      case 0x8c /* SHORT_BINUNICODE */: case 0x55 /* SHORT_BINSTRING */: return input.string(1);
      case 0x58 /* BINUNICODE */: case 0x54 /* BINSTRING */: return input.string(4);
      case 0x8d /* BINUNICODE8 */: return input.string(8);
      case 0x43 /* SHORT_BINBYTES */: return input.bytes(1);
      case 0x42 /* BINBYTES */: return input.bytes(4);
      case 0x8e /* BINBYTES8 */: return input.bytes(8);
      case 0x96 /* BYTEARRAY8 */: return call(global("builtins", "bytearray"), [input.bytes(8)]);
      case 0x98 /* READONLY_BUFFER */: return undefined;
      case 0x5d /* EMPTY_LIST */: return collection("list");
      case 0x7d /* EMPTY_DICT */: return collection("dict");
      case 0x8f /* EMPTY_SET */: return collection("set");
      case 0x29 /* EMPTY_TUPLE */: return collection("tuple");
      case 0x85: case 0x86: case 0x87 /* TUPLE1 to TUPLE3 */: return collection("tuple", this.take(code - 0x84));
      case 0x74 /* TUPLE */: return collection("tuple", this.takeMarked());
      case 0x6c /* LIST */: return collection("list", this.takeMarked());
      case 0x64 /* DICT */: return collection("dict", this.takeMarked());
      case 0x91 /* FROZENSET */: return collection("frozenset", this.takeMarked());
      case 0x61 /* APPEND */: return this.extend(this.take(1), "elements");
      case 0x65 /* APPENDS */: case 0x90 /* ADDITEMS */: return this.extend(this.takeMarked(), "elements");
      case 0x73 /* SETITEM */: return this.extend(this.take(2), "entries");
      case 0x75 /* SETITEMS */: return this.extend(this.takeMarked(), "entries");
      case 0x28 /* MARK */: return this.mark();
      case 0x30 /* POP */: return this.discard(this.stack.length > 0 ? this.take(1) : this.takeMarked());
      case 0x31 /* POP_MARK */: return this.discard(this.takeMarked());
      case 0x32 /* DUP */: return this.top();
      case 0x71 /* BINPUT */: return this.remember(input.unsigned(1));
      case 0x72 /* LONG_BINPUT */: return this.remember(input.unsigned(4));
      case 0x94 /* MEMOIZE */: return this.remember(this.memo.length);
      case 0x68 /* BINGET */: return this.recall(input.unsigned(1));
      case 0x6a /* LONG_BINGET */: return this.recall(input.unsigned(4));
      case 0x63 /* GLOBAL */: return global(input.line(), input.line());
      case 0x93 /* STACK_GLOBAL */: return global(...(this.take(2).map(stringOf) as [string, string]));
      case 0x52 /* REDUCE */: case 0x81 /* NEWOBJ */: return this.construct(this.take(2));
      case 0x92 /* NEWOBJ_EX */: return this.construct(this.take(3));
      case 0x62 /* BUILD */: return this.build(this.pop());
      default: return this.unsupported();
    }
  }

  private unsupported(): never {
    throw new DecodeError("The pickle is damaged, or uses an instruction outside protocols 2 to 5.");
  }

  private top(): Pickled {
    return this.stack.length > 0 ? (this.stack.at(-1) as Pickled) : unfamiliar();
  }

  private take(count: number): Pickled[] {
    return this.stack.length >= count ? this.stack.splice(-count) : unfamiliar();
  }

  private pop(): Pickled {
    return this.take(1)[0] as Pickled;
  }

  private mark(): undefined {
    this.marked.push(this.stack);
    this.stack = [];
  }

  private takeMarked(): Pickled[] {
    const items = this.stack;
    this.stack = this.marked.pop() ?? unfamiliar();
    return items;
  }

  private discard(parts: Pickled[]): undefined {
    for (const part of parts) if (isInstance(part)) this.discarded.push(part);
  }

  private remember(index: number): undefined {
    this.memo[index] = this.top();
  }

  private recall(index: number): Pickled {
    return index in this.memo ? (this.memo[index] as Pickled) : unfamiliar();
  }

  private extend(items: Pickled[], slot: "elements" | "entries"): undefined {
    const target = this.top();
    const fits = isCollection(target) && (target.type === "dict") === (slot === "entries");
    const list = isInstance(target) ? target[slot] : fits ? target.items : unfamiliar();
    // A copy has no spare capacity, which would be most of a small dict.
    if (fits && list.length === 0) target.items = items.slice();
    else for (const item of items) list.push(item);
  }

  private construct([callable = null, args, keywords]: Pickled[]): Pickled {
    const positional = itemsOf(args);
    // Arguments are copied, so a long tuple used over and over would fill memory.
    if (positional.length > 255) unfamiliar();
    return call(callable, keywords === undefined ? positional : [...positional, keywords]);
  }

  private build(state: Pickled): undefined {
    const target = this.top();
    if (!isInstance(target)) unfamiliar();
    target.state = state;
  }

  /** Closes what is open where the input was cut. */
  private finishEarly(): Pickled {
    while (this.marked.length > 0) {
      const items = settled(this.takeMarked());
      const target = this.stack.at(-1);
      if (!isCollection(target) || target.type === "tuple")
        this.stack.push(collection("tuple", [...items, ELLIPSIS]));
      else target.items.push(...items, ELLIPSIS);
    }
    const [root = ELLIPSIS] = this.stack;
    if (isGlobal(root) || isInstance(root)) return call({ kind: "global", name: root.name }, [ELLIPSIS]);
    if (isEmpty(root)) root.items.push(ELLIPSIS);
    return root;
  }
}

const isEmpty = (part: Pickled): part is Collection => isCollection(part) && part.items.length === 0;

/** Drops what may still belong to an unfinished object. Away from its key, a secret would go unmasked. */
function settled(items: Pickled[]): Pickled[] {
  const unfinished = items.findIndex(
    (item) => isEmpty(item) || isGlobal(item) || (isInstance(item) && item.args.length === 0),
  );
  return unfinished < 0 ? items : items.slice(0, unfinished);
}
