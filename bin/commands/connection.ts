import type { z } from "zod";
import { AppError } from "@/lib/errors";
import type { Operation } from "@/lib/operations/operation";
import { download, perform } from "@/lib/operations/operation";
import type { Problem } from "@/lib/problem";
import type { ParamChanges } from "@/lib/url";
import { apiUrl, toSearchParams } from "@/lib/url";
import { OPERATOR } from "@/lib/viewer";
import { demoFolder, openData } from "../open-data";
import type { Setup } from "../settings";

export type Ask = <Input extends z.ZodObject, Output extends z.ZodType>(
  operation: Operation<Input, Output, `GET ${string}`>,
  params: ParamChanges,
  signal?: AbortSignal,
) => Promise<z.output<Output>>;

export interface Connection {
  ask: Ask;
  close(): Promise<void>;
}

function overHttp(url: string): Ask {
  return async (operation, params, signal) => {
    const response = await fetch(url + apiUrl(operation.route.slice("GET ".length), params), {
      signal,
    }).catch(() =>
      Promise.reject(new AppError("unreachable", `The demo at ${url} holds the folder, but did not answer.`)),
    );
    if (response.ok) return Object.is(operation.output, download) ? { body: response.body } : response.json();
    const { error }: { error: Problem } = await response.json();
    throw new AppError(error.code, error.message, response.status, error.parameter);
  };
}

/** Runs operations in this process, or asks the demo that holds the data folder. */
export async function connect(setup: Setup): Promise<Connection> {
  const folder = await demoFolder(setup);
  if (folder && "servedAt" in folder) return { ask: overHttp(folder.servedAt), close: async () => {} };
  const [, assembly] = await openData(setup, folder, async () => {});
  return {
    ask: (operation, params, signal) =>
      perform(operation, assembly.contextFor(OPERATOR, signal), toSearchParams(params)),
    close: assembly.close,
  };
}

export async function connected<T>(setup: Setup, work: (ask: Ask) => Promise<T>): Promise<T> {
  const { ask, close } = await connect(setup);
  return work(ask).finally(close);
}
