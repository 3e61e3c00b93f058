import { expect, test } from "vitest";
import { openApiDescription } from "@/features/api/openapi";
import { discoverRoutes } from "./support/routes";

/** These serve the pages alone, and may change with them. */
const UNDOCUMENTED = /\/(openapi\.json|trigger\/\w+|run\/links|xcoms\/draft|row|content)$/;
const { paths } = openApiDescription();

test("describes every route of the API, and no other", () => {
  const described = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace("{id}", "[id]")}`),
  );
  const served = discoverRoutes().filter((route) => route.includes(" /api/") && !UNDOCUMENTED.test(route));
  expect(described.sort()).toEqual(served.sort());
});

test("carries the limits and choices that requests are held to", () => {
  const parameter = (path: string, name: string) =>
    paths[path]?.get?.parameters.find((other) => other.name === name);
  expect(parameter("/api/xcoms", "limit")).toMatchObject({
    required: false,
    schema: { maximum: 1000, default: 50 },
  });
  expect(parameter("/api/xcoms", "dag")).toMatchObject({ schema: { type: "array" } });
  expect(parameter("/api/suggest", "field")).toMatchObject({
    required: true,
    schema: { enum: ["dag", "run", "task", "key"] },
  });
});
