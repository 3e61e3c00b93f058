import { expect, test } from "vitest";
import { discoverRoutes, visits } from "./routes";

test("every route has a request in routes.ts, by which its permissions are tested", () => {
  const known = visits({ id: "", otherId: "" });
  expect(discoverRoutes()).toContain("PATCH /api/xcoms/{id}");
  expect(discoverRoutes().filter((route) => !(route in known))).toEqual([]);
});
