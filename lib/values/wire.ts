import { atom, type Container, isAtom, mapping, type Value } from "./tree";
import { type Spelling, write } from "./write";

/** A float is `[text]`, and a plain dict `[shape, ...items]`, so that records do not repeat their keys. */
type Packed =
  | Exclude<Value, Container>
  | [string]
  | [number, ...Packed[]]
  | (Omit<Container, "items"> & { items: Packed[] });

interface PackedTree {
  root: Packed;
  shapes: Value[][];
}

/** A tree as the JSON text of a `PackedTree`, for the way from server to browser. */
function packTree(root: Value): string {
  const shapes = new Map<Value[], number>();
  const spelling: Spelling = {
    leaf: (value) => JSON.stringify(isAtom(value) && value.type === "float" ? [value.text] : value),
    key: () => "",
    brackets: (container) => {
      if (
        container.kind !== "mapping" ||
        container.className ||
        container.note ||
        container.items.length === 0
      ) {
        return [`${JSON.stringify({ ...container, items: undefined }).slice(0, -1)},"items":[`, "]}"];
      }
      if (!shapes.has(container.keys)) shapes.set(container.keys, shapes.size);
      return [`[${shapes.get(container.keys)},`, "]"];
    },
  };
  return `{"root":${write(root, spelling)},"shapes":${JSON.stringify([...shapes.keys()])}}`;
}

function unpackTree({ root, shapes }: PackedTree): Value {
  const unpack = (packed: Packed): Value => {
    if (typeof packed !== "object" || packed === null) return packed;
    if (!Array.isArray(packed))
      return "items" in packed ? ({ ...packed, items: packed.items.map(unpack) } as Container) : packed;
    const [first, ...items] = packed;
    return typeof first === "string" ? atom("float", first) : mapping(shapes[first] ?? [], items.map(unpack));
  };
  return unpack(root);
}

/** A value as the viewer receives it. With `problem` it could not be decoded, and `value` is its raw start. */
export interface Decoded {
  value: Value;
  pickled: boolean;
  /** Whether anything was hidden. */
  masked: boolean;
  problem?: string;
}

export function packDecoded({ value, ...facts }: Decoded): string {
  return `{"facts":${JSON.stringify(facts)},"tree":${packTree(value)}}`;
}

export function unpackDecoded(text: string): Decoded {
  const { facts, tree } = JSON.parse(text);
  return { ...facts, value: unpackTree(tree) };
}
