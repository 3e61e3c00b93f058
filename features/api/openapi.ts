import { z } from "zod";
import manifest from "@/package.json";
import { addBody, deleteBody, editBody } from "../edit/request";
import { exportQuery, filterQuery, gridQuery, suggestQuery } from "../grid/request";
import { compareQuery, diffQuery } from "../history/diff-request";
import { historyQuery } from "../history/request";
import { logDownloadQuery, logSearchQuery, logWindowQuery } from "../logs/query";
import { pullQuery } from "../pull/request";
import { dagListQuery, runListQuery, runQuery, taskQuery } from "../run/request";
import { storageQuery } from "../storage/request";
import { revealQuery, valueQuery } from "../value/request";

interface Operation {
  summary: string;
  query?: z.ZodObject;
  body?: z.ZodObject;
  /** Where the answer is not one JSON document. */
  mediaType?: string;
}

const BYTES = "application/octet-stream";

const OPERATIONS: Record<string, Operation> = {
  "get /api/health": { summary: "200 when the database answers, else 503" },
  "get /api/xcoms": { summary: "A page of XComs: {rows, next, previous}", query: gridQuery },
  "post /api/xcoms": { summary: "Add an XCom through Airflow", body: addBody },
  "get /api/xcoms/count": { summary: "How many XComs match: {count, accuracy}", query: filterQuery },
  "get /api/xcoms/export": {
    summary: "Every matching XCom, as CSV or JSON Lines",
    query: exportQuery,
    mediaType: "*/*",
  },
  "get /api/xcoms/{id}": { summary: "One XCom, with its decoded value as text", query: valueQuery },
  "patch /api/xcoms/{id}": { summary: "Change an XCom through Airflow", body: editBody },
  "delete /api/xcoms/{id}": { summary: "Delete an XCom through Airflow", body: deleteBody },
  "get /api/xcoms/{id}/raw": {
    summary: "The stored value, as a download",
    query: valueQuery,
    mediaType: BYTES,
  },
  "get /api/xcoms/{id}/draft": { summary: "The version and text to base a change on", query: revealQuery },
  "get /api/suggest": { summary: "Names that have XComs: {names, complete}", query: suggestQuery },
  "get /api/logs": {
    summary: "A window of a task's log",
    query: logWindowQuery,
  },
  "get /api/logs/search": {
    summary: "Where a log holds a text: {matches, next}",
    query: logSearchQuery,
  },
  "get /api/logs/download": {
    summary: "A whole log",
    query: logDownloadQuery,
    mediaType: BYTES,
  },
  "get /api/dags": { summary: "A page of DAGs", query: dagListQuery },
  "get /api/runs": { summary: "A page of runs, newest first", query: runListQuery },
  "get /api/run": { summary: "A run's state and those of its tasks", query: runQuery },
  "get /api/run/flow": { summary: "A run's tasks and the edges between them", query: runQuery },
  "get /api/run/task": { summary: "A task's inputs, outputs and rendered fields", query: taskQuery },
  "get /api/pull": { summary: "What a task's xcom_pull reads, and why: {rows, reason}", query: pullQuery },
  "get /api/history": { summary: "One key over its runs: {rows, next}", query: historyQuery },
  "get /api/diff": { summary: "The changes between two values", query: diffQuery },
  "get /api/compare": { summary: "The XComs that differ between two runs", query: compareQuery },
  "get /api/storage": { summary: "Rows and bytes by DAG, task and key", query: storageQuery },
  "get /api/storage/exact": {
    summary: "The same, counted in full, after lines of progress",
    mediaType: "application/x-ndjson",
  },
};

const jsonSchema = (schema: z.ZodType) => z.toJSONSchema(schema, { io: "input" });
const jsonBody = (schema: z.ZodType) => ({ "application/json": { schema: jsonSchema(schema) } });
const failure = z.object({ error: z.object({ code: z.string(), message: z.string() }) });

function describe(
  path: string,
  { summary, query = z.object({}), body, mediaType = "application/json" }: Operation,
) {
  const { properties = {}, required = [] } = jsonSchema(query);
  return {
    summary,
    parameters: [
      ...(path.includes("{id}")
        ? [{ name: "id", in: "path", required: true, schema: { type: "string" } }]
        : []),
      ...Object.entries(properties).map(([name, schema]) => ({
        name,
        in: "query",
        required: required.includes(name),
        schema,
      })),
    ],
    requestBody: body && { required: true, content: jsonBody(body) },
    responses: {
      200: { description: summary, content: { [mediaType]: {} } },
      default: { description: "The cause, and the next step", content: jsonBody(failure) },
    },
  };
}

/** Made from the schemas that validate the requests. */
export function openApiDescription() {
  const paths: Record<string, Record<string, ReturnType<typeof describe>>> = {};
  for (const [name, operation] of Object.entries(OPERATIONS)) {
    const [method = "", path = ""] = name.split(" ");
    paths[path] = { ...paths[path], [method]: describe(path, operation) };
  }
  return {
    openapi: "3.1.0",
    info: { title: "XCom Browser", version: manifest.version },
    components: {
      securitySchemes: {
        bearer: { type: "http", scheme: "bearer" },
        basic: { type: "http", scheme: "basic" },
      },
    },
    // Needed only where sign-in is on: a token on Airflow 3, a password on Airflow 2.
    security: [{}, { bearer: [] }, { basic: [] }],
    paths,
  };
}
