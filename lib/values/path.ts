import { accessor } from "./python";
import { type Container, isContainer, type Value } from "./tree";

/** The position of each item on the way from the root to a node. */
export type Path = readonly number[];

/** The root, then each node along a path, as far as the path exists. */
export function nodesOn(root: Value, path: Path): Value[] {
  const nodes = [root];
  for (const index of path) {
    const parent = nodes.at(-1);
    if (!isContainer(parent) || index >= parent.items.length) break;
    nodes.push(parent.items[index] ?? null);
  }
  return nodes;
}

export const nodeAt = (root: Value, path: Path): Value => nodesOn(root, path).at(-1) ?? null;

function spell(root: Value, path: Path, step: (parent: Container, index: number) => string): string {
  const parents = nodesOn(root, path).slice(0, -1) as Container[];
  return parents.map((parent, depth) => step(parent, path[depth] ?? 0)).join("");
}

/** `["rows"][3]`, as a task would index the value. */
export const pythonPath = (root: Value, path: Path) => spell(root, path, accessor);

/** A JSON Pointer, so that a link still holds when keys move. `~@n` names an entry whose key is repeated or no string. */
export function toPointer(root: Value, path: Path): string {
  return spell(root, path, (parent, index) => {
    if (parent.kind !== "mapping") return `/${index}`;
    const key = parent.keys[index];
    const unique = typeof key === "string" && parent.keys.indexOf(key) === index;
    return unique ? pointerStep(key) : `/~@${index}`;
  });
}

function indexIn(parent: Container, token: string): number {
  const [, position] = (parent.kind === "mapping" ? /^~@(\d+)$/ : /^(\d+)$/).exec(token) ?? [];
  if (position) return Number(position) < parent.items.length ? Number(position) : -1;
  return parent.kind === "mapping" ? parent.keys.indexOf(pointerSteps(`/${token}`)[0] ?? "") : -1;
}

/** Follows a pointer as far as it leads. */
export function fromPointer(root: Value, pointer: string): Path {
  const path: number[] = [];
  let node = root;
  for (const token of pointer.split("/").slice(1)) {
    const index = isContainer(node) ? indexIn(node, token) : -1;
    if (index < 0 || !isContainer(node)) break;
    path.push(index);
    node = node.items[index] ?? null;
  }
  return path;
}

export const samePath = (a: Path, b: Path) =>
  a.length === b.length && a.every((index, at) => index === b[at]);

export const pointerStep = (name: string) => `/${name.replaceAll("~", "~0").replaceAll("/", "~1")}`;
export const pointerSteps = (path: string) =>
  path
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
