/** The product's parts in this process, put together as the command does it. */

import { deepStrictEqual } from "node:assert";
import { AsyncLocalStorage } from "node:async_hooks";
import type { z } from "zod";
import type { Assembly } from "@/bin/assemble";
import { assemble } from "@/bin/assemble";
import type { Config } from "@/bin/settings";
import type { Db } from "@/db/read";
import { Reader } from "@/db/read";
import type { Demo } from "@/demo/start";
import type { Context, Operation } from "@/lib/operations/operation";
import { download, perform } from "@/lib/operations/operation";
import type { ParamChanges } from "@/lib/url";
import { toSearchParams } from "@/lib/url";
import type { Viewer } from "@/lib/viewer";
import { OPERATOR } from "@/lib/viewer";

export type TestConfig = Partial<Config> & {
  /** Leaves the source only what every source must have. */
  withoutFastPaths?: boolean;
};

const opened: (Assembly & TestConfig)[] = [];
const viewers = new AsyncLocalStorage<Viewer>();

/** What follows reads this Airflow, or this demo. Returns the way to come back to it. */
export function configure({ withoutFastPaths, ...config }: TestConfig, demo?: Demo): () => void {
  const defaults = { sensitiveNames: [], queryTimeoutMs: 20_000, readOnly: false, notices: [] };
  const made = { ...assemble({ ...defaults, ...config }, demo), withoutFastPaths };
  opened.push(made);
  return () => void opened.push(made);
}

export async function disconnect(): Promise<void> {
  await Promise.all(opened.map(({ database }) => database?.close()));
}

function assembly() {
  const last = opened.at(-1);
  if (!last) throw new Error("Call configure() first.");
  return last;
}

export const asViewer = <T>(viewer: Viewer, work: () => T) => viewers.run(viewer, work);
const viewer = () => viewers.getStore() ?? OPERATOR;

export function context(signal?: AbortSignal): Context {
  const made = assembly().contextFor(viewer(), signal);
  return assembly().withoutFastPaths ? { ...made, source: { ...made.source, fast: {} } } : made;
}

export function read<T>(work: (db: Db) => Promise<T>, signal?: AbortSignal) {
  const { database } = assembly();
  if (!database) throw new Error("This source has no database.");
  return new Reader(database, viewer(), signal).read("all", work);
}

/** Every answer is also held to the schema that OpenAPI publishes: no field more, none less. */
export async function call<Input extends z.ZodObject, Output extends z.ZodType>(
  operation: Operation<Input, Output>,
  params: ParamChanges = {},
  changes: Partial<Context> = {},
): Promise<z.output<Output>> {
  const answer = await perform(operation, { ...context(), ...changes }, toSearchParams(params));
  if (Object.is(operation.output, download)) return answer;
  const sent = JSON.parse(JSON.stringify(answer));
  deepStrictEqual(operation.output.parse(sent), sent);
  return answer;
}

export async function downloaded(
  operation: Operation<z.ZodObject, typeof download>,
  params: ParamChanges = {},
) {
  return new Response((await call(operation, params)).body).text();
}
