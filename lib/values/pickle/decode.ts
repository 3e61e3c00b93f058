import { bytesAtom } from "../atoms";
import {
  atom,
  DecodeError,
  ELLIPSIS,
  isAtom,
  isMapping,
  isSequence,
  MAX_DEPTH,
  type Mapping,
  mapping,
  sequence,
  sharedKeys,
  type Value,
} from "../tree";
import { Machine } from "./machine";
import { NUMPY_READERS } from "./numpy";
import { type Collection, type Converter, type Instance, isGlobal, type Pickled } from "./objects";
import { PANDAS_READERS } from "./pandas";
import { STANDARD_READERS } from "./standard";

const READERS = new Map([...STANDARD_READERS, ...NUMPY_READERS, ...PANDAS_READERS]);

/** Shared parts let a few bytes stand for billions of items, so a pickle may grow only this much. */
const BASE_NODES = 50_000;
const NODES_PER_BYTE = 8;
const CHARACTERS_PER_NODE = 16;

const CYCLE = atom("ellipsis", "…", "contains itself");
const NOT_CALLED = "Unpickling would call this. It is only shown here, never called.";
const DISCARDED = "The pickle makes calls whose results it throws away. They come first, then its value.";
const ENDS_IN_TUPLE = /[\x85-\x87](\x94|q.|r.{4})?\.$/s;

class PastLimit extends DecodeError {}

class TreeBuilder implements Converter {
  private readonly ancestors = new Set<Pickled>();
  private readonly shapes: Value[][] = [];

  constructor(private budget: number) {}

  charge = (nodes: number): void => {
    this.budget -= nodes;
    if (!(this.budget >= 0)) throw new PastLimit("It expands to far more than its stored size.");
  };

  convert = (part: Pickled = null): Value => {
    this.charge(1 + sizeOf(part) / CHARACTERS_PER_NODE);
    if (typeof part !== "object" || part === null) return part;
    if (part instanceof Uint8Array) return bytesAtom(part);
    if (part.kind === "atom") return part;
    if (part.kind === "global") return atom("type", part.name);
    if (this.ancestors.has(part)) return CYCLE;
    if (this.ancestors.size >= MAX_DEPTH / 2)
      throw new PastLimit(`It is nested more than ${MAX_DEPTH / 2} levels deep.`);
    this.ancestors.add(part);
    try {
      return part.kind === "collection" ? this.collection(part) : this.instance(part);
    } finally {
      this.ancestors.delete(part);
    }
  };

  private collection({ type, items }: Collection): Value {
    return type === "dict" ? this.dict(items) : sequence(type, items.map(this.convert));
  }

  private dict(entries: Pickled[]): Mapping {
    const depth = this.ancestors.size;
    const keys = sharedKeys(entries.filter((_, at) => at % 2 === 0).map(this.convert), this.shapes[depth]);
    this.shapes[depth] = keys;
    return mapping(
      keys,
      keys.map((_, at) => (2 * at + 1 < entries.length ? this.convert(entries[2 * at + 1]) : ELLIPSIS)),
    );
  }

  private instance(object: Instance): Value {
    const read = READERS.get(object.name);
    try {
      if (read) return read(object, this);
    } catch (error) {
      if (error instanceof PastLimit) throw error;
    }
    return this.generic(object);
  }

  private generic(object: Instance): Value {
    const [first] = object.args;
    const rebuilt = object.name === "copyreg._reconstructor" && isGlobal(first);
    const className = rebuilt ? first.name : object.name;
    const args = (rebuilt ? object.args.slice(2).filter((arg) => arg !== null) : object.args).map(
      this.convert,
    );
    const state = object.state === undefined ? [] : [this.state(object.state)];
    const entries = object.entries.length > 0 ? [this.dict(object.entries)] : [];
    const elements = object.elements.length > 0 ? [sequence("list", object.elements.map(this.convert))] : [];
    const items = [...args, ...entries, ...elements, ...state];
    const [only] = items;
    if (args.length === 0 && items.length === 1 && isMapping(only)) return { ...only, className };
    return { kind: "call", className, items, note: NOT_CALLED };
  }

  /** A class with `__slots__` stores `(None, fields)`. */
  private state(part: Pickled): Value {
    const state = this.convert(part);
    const slotted = isSequence(state) && state.items.length === 2 && state.items[0] === null;
    return slotted && isMapping(state.items[1]) ? state.items[1] : state;
  }
}

function sizeOf(part: Pickled): number {
  if (typeof part === "string" || part instanceof Uint8Array) return part.length;
  if (typeof part !== "object" || part === null || part.kind === "collection") return 0;
  return part.kind === "atom" ? part.text.length : part.name.length;
}

/** Reads a pickle as data. With `tail`, `bytes` is only its start. */
export function decodePickle(bytes: Uint8Array, tail?: Uint8Array): Value {
  const machine = new Machine(bytes, tail !== undefined);
  const root = machine.run();
  const { convert } = new TreeBuilder(BASE_NODES + NODES_PER_BYTE * bytes.length);
  const value = convert(root);
  if (machine.discarded.length > 0) {
    return { ...sequence("list", [...machine.discarded.map(convert), value]), note: DISCARDED };
  }
  // A tuple of up to three items is announced only after them.
  const inTuple = tail && ENDS_IN_TUPLE.test(String.fromCharCode(...tail.subarray(-8)));
  const cutLeaf = (typeof value === "string" && value.endsWith(ELLIPSIS.text)) || isAtom(value);
  return inTuple && !cutLeaf ? sequence("tuple", [value, ELLIPSIS]) : value;
}
