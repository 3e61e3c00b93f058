import { preload as preloadInBrowser } from "react-dom";
import type { ApiPath } from "./registry";
import "server-only";
import type { z } from "zod";
import type { Outcome } from "@/lib/errors";
import { AppError, attempt } from "@/lib/errors";
import { handover } from "@/lib/operations/handover";
import type { Context, Operation } from "@/lib/operations/operation";
import { perform } from "@/lib/operations/operation";
import type { ParamChanges } from "@/lib/url";
import { apiUrl, toSearchParams } from "@/lib/url";

/** Of the request that Next is answering. */
export function requestContext(): Context {
  const context = handover.getStore();
  if (context) return context;
  throw new AppError("not_configured", "Start XCom Browser with `npm start` or `xcom-browser`.", 500);
}

/** For pages and server actions. */
export const ask = <Input extends z.ZodObject, Output extends z.ZodType>(
  operation: Operation<Input, Output>,
  given?: unknown,
) => attempt(() => perform(operation, requestContext(), given));

/** Has the browser ask for this as soon as the page arrives, and not only once its scripts run. */
export const askEarly = (path: ApiPath, params: ParamChanges) =>
  preloadInBrowser(apiUrl(path, params), { as: "fetch", crossOrigin: "anonymous" });

export type Preloaded = [url: string, outcome: Outcome<unknown>];

/** An answer for the page to render with, under the name by which the browser would ask for it. */
export async function preload<Input extends z.ZodObject, Output extends z.ZodType>(
  operation: Operation<Input, Output, `GET ${string}`>,
  params: ParamChanges = {},
): Promise<[url: string, outcome: Outcome<z.output<Output>>]> {
  return [apiUrl(operation.route.slice("GET ".length), params), await ask(operation, toSearchParams(params))];
}
