import { deflateSync } from "node:zlib";
import * as fc from "fast-check";
import { afterEach, describe, expect, it } from "vitest";
import { readParams, readSerializedDag } from "@/db/definitions/document";
import { Masker } from "@/lib/secrets/masker";
import { parseJson } from "@/lib/values/json";
import { jsonText } from "@/lib/values/json-text";
import { AirflowClient } from "@/rest/client";
import { restControl } from "@/rest/control";
import { type MockAirflow, mockAirflow } from "@/test/support/mock-airflow";
import { confText, parseConf } from "./conf";
import { fieldProblem, fieldValue } from "./fields";
import { triggerForm } from "./form";
import type { ParamField } from "./models";
import { newRunId, UNCONFIRMED } from "./submission";
import { submitTrigger } from "./submit";

const dict = (members: string) => `{"__type":"dict","__var":{${members}}}`;
const param = (value: string, schema = "") =>
  `{"__class":"Param","default":${value},"schema":${dict(schema)}}`;
const UNSET = '{"__type":"arg_not_set","__var":null}';

function formOf(params: Record<string, string>, earlier = "null") {
  const pairs = Object.entries(params).map(([name, text]) => `["${name}",${text}]`);
  const dag = readSerializedDag({ data: null, compressed: deflateSync(`{"dag":{"params":[${pairs}]}}`) });
  return triggerForm(readParams(dag), parseJson(earlier), new Masker([]));
}
const fieldOf = (text: string) => formOf({ p: text }).fields[0] as ParamField;

describe("the form", () => {
  it("sends empty and exact defaults as they are", () => {
    const defaults = {
      a: "0",
      b: "[]",
      c: dict(""),
      d: '""',
      e: "1.0",
      f: "9007199254740993",
      g: "false",
      h: "null",
    };
    const { conf } = formOf(
      Object.fromEntries(Object.entries(defaults).map(([name, value]) => [name, param(value)])),
    );
    expect(conf.replace(/\s/g, "")).toBe(
      '{"a":0,"b":[],"c":{},"d":"","e":1.0,"f":9007199254740993,"g":false,"h":null}',
    );
  });

  it("reads params stored as an object, as up to Airflow 2.9.2", () => {
    const dag = parseJson(`{"params":{"n":${param("1", '"type":"integer"')}}}`);
    expect(triggerForm(readParams(dag), null, new Masker([])).fields).toMatchObject([
      { name: "n", kind: "integer" },
    ]);
  });

  it.each([
    [" 1.25 ", "1.25"],
    ["+.5", "0.5"],
    ["007", "7"],
    ["-9007199254740993", "-9007199254740993"],
  ])("sends a typed %s", (typed, sent) => {
    expect(jsonText(fieldValue(fieldOf(param("0")), typed) ?? null)).toBe(sent);
  });

  it("names what is wrong with a field", () => {
    const required = fieldOf(param(UNSET, '"type":"string"'));
    expect(fieldProblem(required, fieldValue(required, ""))).toBe("This parameter is required.");
    const bounded = fieldOf(param("1", '"type":"integer","maximum":5'));
    expect(fieldProblem(bounded, 6)).toMatch(/6 is greater than 5/);
    expect(() => fieldValue(bounded, "1,25")).toThrow(/a point for decimals/);
  });

  it("leaves a format to Airflow, which takes a time without a zone", () => {
    expect(
      fieldProblem(fieldOf(param('"12:13:14"', '"type":"string","format":"time"')), "12:13:14"),
    ).toBeUndefined();
  });

  it.each([
    ["5", "5"],
    ["five", '"five"'],
    ["true", '"true"'],
    ['"5"', '"5"'],
  ])("sends %s as %s where a number or text is allowed", (typed, sent) => {
    const mixed = fieldOf(param("1", '"type":["integer","string"]'));
    expect(jsonText(fieldValue(mixed, typed) ?? null)).toBe(sent);
  });

  it("never shows or resends a secret", () => {
    const form = formOf(
      { api_key: param('"hunter2"'), n: param("1") },
      '{"n":2,"db":{"password":"hunter2"}}',
    );
    expect(form.conf).toBe('{\n  "n": 2\n}');
    expect(form.withheld).toEqual(["db"]);
    expect(JSON.stringify(form)).not.toContain("hunter2");
  });
});

describe("the conf", () => {
  it.each([
    ["{'a': 1}", /double quotes/],
    ['{"a": True}', /true, false and null/],
    ['{"a": 1,}', /comma/],
    ['{"a": NaN}', /no NaN/],
    ['{"a": 1, "a": 2}', /appears twice/],
    ["[1]", /must be a JSON object/],
    [`{"a":"${"x".repeat(500_000)}"}`, /over 500 KB/],
  ])("is refused with the cause %#", (text, cause) => expect(() => parseConf(text)).toThrow(cause));

  it("survives being rewritten", async () => {
    await fc.assert(
      fc.property(fc.dictionary(fc.string(), fc.jsonValue()), (conf) => {
        const text = JSON.stringify(conf);
        expect(JSON.parse(confText(parseConf(text)))).toEqual(JSON.parse(text));
      }),
      { seed: 1 },
    );
  });
});

describe("submitting", () => {
  let mock: MockAirflow;
  afterEach(() => mock.stop());
  async function connect() {
    mock = await mockAirflow("3.1.8");
    return restControl(new AirflowClient(mock.access, 1000));
  }
  const submission = () => ({ dagId: "d", runId: newRunId(), conf: "{}", unpause: false, repeated: false });

  it("looks for the run when the answer is lost", async () => {
    const control = await connect();
    mock.loseTriggerAnswers = true;
    const sent = submission();
    expect((await submitTrigger(control, sent)).run.runId).toBe(sent.runId);
    expect((await submitTrigger(control, { ...sent, repeated: true })).warning).toMatch(
      /nothing was sent again/,
    );
    await expect(submitTrigger(control, sent)).rejects.toMatchObject({ code: "run_exists" });
    expect(mock.triggers).toHaveLength(1);
  });

  it("says so when it cannot tell, and sends again only after looking", async () => {
    const control = await connect();
    mock.intercept = (request) => request.method === "POST" && request.url === "/api/v2/dags/d/dagRuns";
    const sent = submission();
    await expect(submitTrigger(control, sent)).rejects.toMatchObject({ code: UNCONFIRMED });
    mock.intercept = undefined;
    expect((await submitTrigger(control, { ...sent, repeated: true })).warning).toBeUndefined();
    expect(mock.triggers).toHaveLength(1);
  });
});
