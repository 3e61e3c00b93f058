import { z } from "zod";
import { download } from "@/lib/operations/operation";
import { problem } from "@/lib/problem";
import manifest from "@/package.json";
import { ROUTES } from "./registry";

const json = (schema: object) => ({ "application/json": { schema } });

function describe({ name, method, operation }: (typeof ROUTES)[number]) {
  const { summary, needs, input, output } = operation;
  const { properties: { id, ...properties } = {}, required = [] } = z.toJSONSchema(input, { io: "input" });
  const reads = method === "GET";
  return {
    operationId: name,
    summary,
    "x-needs": needs,
    parameters: [
      ...(id ? [{ name: "id", in: "path", required: true, schema: id }] : []),
      ...Object.entries(reads ? properties : {}).map(([name, schema]) => ({
        name,
        in: "query",
        required: required.includes(name),
        schema,
      })),
    ],
    requestBody: reads
      ? undefined
      : {
          required: true,
          content: json({ type: "object", properties, required: required.filter((name) => name !== "id") }),
        },
    responses: {
      200: {
        description: summary,
        content: output === download ? { "*/*": {} } : json(z.toJSONSchema(output)),
      },
      default: {
        description: "The cause, and the next step",
        content: json({ $ref: "#/components/schemas/Failure" }),
      },
    },
  };
}

/** Made from the operations' own schemas. */
export function openApiDescription() {
  const paths: Record<string, Record<string, ReturnType<typeof describe>>> = {};
  for (const route of ROUTES.filter(({ operation }) => !operation.internal))
    paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: describe(route) };
  return {
    openapi: "3.1.0",
    info: { title: "XCom Browser", version: manifest.version },
    components: {
      schemas: { Failure: z.toJSONSchema(z.object({ error: problem })) },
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
