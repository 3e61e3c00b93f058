import { Validator } from "@cfworker/json-schema";
import { expect, test } from "vitest";
import { answerRequest } from "@/features/api/http";
import { openApiDescription } from "@/features/api/openapi";
import { withParams } from "@/lib/url";
import { AirflowClient } from "@/rest/client";
import { restControl } from "@/rest/control";
import { context } from "./support/context";
import { withFixture } from "./support/in-process";
import { idsOf, rowsOf } from "./support/listing";
import { TASK, visits } from "./support/routes";

const { paths } = openApiDescription();
withFixture("3.4-sqlite");

test("each answer of the API fits the schema that is published for it", async () => {
  const [otherId = "", id = ""] = idsOf(await rowsOf({ ...TASK, task: null }));
  const airflow = restControl(new AirflowClient({ url: "http://127.0.0.1:1" }));
  const checked = [];
  for (const [path, { get }] of Object.entries(paths)) {
    const { schema } =
      (get?.responses[200].content as { "application/json"?: { schema: object } })?.["application/json"] ??
      {};
    // Drafts ask Airflow, so the editing specs read them.
    if (!schema || path.endsWith("/draft")) continue;
    const url = withParams(
      `http://127.0.0.1${path.replace("{id}", id)}`,
      visits({ id, otherId })[`GET ${path}`]?.query ?? {},
    );
    const answer = await (await answerRequest(new Request(url), { ...context(), airflow })).json();
    expect(new Validator(schema).validate(answer).errors, path).toEqual([]);
    checked.push(path);
  }
  expect(checked.length).toBeGreaterThan(18);
});

test.each([
  ["GET", "/api/nothing", 404, "no_such_request"],
  ["POST", "/api/runs", 405, "bad_method"],
  ["DELETE", "/api/xcoms/count", 405, "bad_method"],
])("%s %s is refused", async (method, path, status, code) => {
  const response = await answerRequest(new Request(`http://127.0.0.1${path}`, { method }), context());
  expect([response.status, (await response.json()).error.code]).toEqual([status, code]);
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
