import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson } from "./json";
import { literalPattern } from "./match";
import { findNodes, initialDepth, Outline, withFold } from "./outline";
import { fromPointer, type Path, pythonPath, toPointer } from "./path";
import { isContainer, type Value } from "./tree";

const allPaths = (value: Value, path: Path = []): Path[] => [
  path,
  ...(isContainer(value) ? value.items.flatMap((item, at) => allPaths(item, [...path, at])) : []),
];

test("an open outline lists every node once, and each has a link that leads back to it", async () => {
  const check = fc.property(fc.json({ maxDepth: 4, depthSize: "large" }), (text) => {
    const root = parseJson(text);
    const outline = new Outline(root, Infinity);
    const paths = allPaths(root);
    expect(outline.length).toBe(paths.length);
    for (const [number, path] of paths.entries()) {
      expect(outline.row(number).path).toEqual(path);
      expect(outline.numberOf(path)).toBe(number);
      expect(fromPointer(root, toPointer(root, path))).toEqual(path);
    }
  });
  await fc.assert(check, { seed: 1 });
});

test("folds open one record of a long list", () => {
  const root = parseJson(JSON.stringify(Array.from({ length: 1000 }, (_, id) => ({ id, tags: ["a"] }))));
  const outline = new Outline(root, initialDepth(root), withFold({}, [500, 1], true));
  expect(outline.length).toBe(1004);
  expect(outline.row(504)).toMatchObject({ path: [500, 1, 0], value: "a", open: null });
  expect(outline.row(1003)).toMatchObject({ path: [999], open: false });
});

test("paths survive slashes, tildes, empty and repeated keys", () => {
  const root = parseJson('{"a/b~": {"": [1]}, "k": 1, "k": 2}');
  expect(toPointer(root, [0, 0, 0])).toBe("/a~1b~0//0");
  expect(pythonPath(root, [0, 0, 0])).toBe('["a/b~"][""][0]');
  expect(fromPointer(root, toPointer(root, [2]))).toEqual([2]);
  expect(fromPointer(root, "/a~1b~0/gone/3")).toEqual([0]);
});

test("search finds keys and leaves in reading order", () => {
  const root = parseJson('{"Name": "x", "rows": [{"a": "NAME"}, 1.50]}');
  expect(findNodes(root, literalPattern("name"), 10)).toEqual([[0], [1, 0, 0]]);
  expect(findNodes(root, literalPattern(".50"), 10)).toEqual([[1, 1]]);
});
