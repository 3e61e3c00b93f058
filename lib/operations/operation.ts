import "server-only";
import { z } from "zod";
import type { AirflowControl } from "../airflow/control";
import { AppError } from "../errors";
import type { Settings } from "../settings";
import type { Source } from "../source";
import type { Viewer } from "../viewer";
import { parseFields, parseQuery } from "./input";

/** All that an operation may use, for one request of one viewer. */
export interface Context {
  source: Source;
  /** Absent when Airflow's address is not known. */
  airflow?: AirflowControl;
  viewer: Viewer;
  settings: Settings;
  /** Aborts when the client leaves. */
  signal: AbortSignal;
}

/** An answer that is not one JSON document. */
export interface Download {
  body: ReadableStream<Uint8Array>;
  mediaType?: string;
  fileName?: string;
  headers?: Record<string, string>;
}

export const download = z.custom<Download>();

/** One thing that a user can ask. Pages, `/api`, its OpenAPI document and the browser's client derive from it. */
export interface Operation<
  Input extends z.ZodObject = z.ZodObject,
  Output extends z.ZodType = z.ZodType,
  Route extends string | null = string | null,
> {
  /** Such as `GET /api/xcoms/{id}`. Null for one that only pages and server actions call. */
  route: Route;
  summary: string;
  /** Serves the pages alone, and may change with them. */
  internal?: true;
  /** The source holds every read to the viewer's permissions. `control` also needs the means to change Airflow. */
  needs: "nothing" | "runs" | "xcoms" | "logs" | "control";
  input: Input;
  output: Output;
  run(context: Context, input: z.output<Input>): Promise<z.output<Output>>;
}

export const operation = <
  Input extends z.ZodObject,
  Output extends z.ZodType,
  const Route extends string | null,
>(
  definition: Operation<Input, Output, Route>,
) => definition;

export const NO_AIRFLOW_URL = new AppError(
  "no_airflow_url",
  "Triggering and editing need Airflow's REST API. Start XCom Browser with --airflow-url, and set XCOM_BROWSER_AIRFLOW_USERNAME and XCOM_BROWSER_AIRFLOW_PASSWORD.",
  403,
);

const READ_ONLY = new AppError(
  "read_only",
  "Triggering, unpausing and editing are switched off. Start XCom Browser without --read-only to use them.",
  403,
);

/** Why nothing can be triggered or edited as configured, if that is so. */
export const controlProblem = ({ settings, airflow }: Context) =>
  settings.readOnly ? READ_ONLY : airflow ? undefined : NO_AIRFLOW_URL;

export function controlOf(context: Context): AirflowControl {
  if (context.airflow && !context.settings.readOnly) return context.airflow;
  throw controlProblem(context);
}

/** Checks the input, which is a query string or an object, and runs the operation. */
export async function perform<Input extends z.ZodObject, Output extends z.ZodType>(
  { needs, input, run }: Operation<Input, Output>,
  context: Context,
  given: unknown,
): Promise<z.output<Output>> {
  if (needs === "control") {
    controlOf(context);
    await context.viewer.scope([]);
  }
  return run(
    context,
    given instanceof URLSearchParams ? parseQuery(input, given) : parseFields(input, given),
  );
}
