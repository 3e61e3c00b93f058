import type { z } from "zod";
import { toAppError } from "@/lib/errors";
import { refuseUnknown } from "@/lib/operations/input";

export interface ApiRequest<Params> {
  query: URLSearchParams;
  /** The route's dynamic segments. */
  params: Params;
  /** Aborts when the client goes away. */
  signal: AbortSignal;
  request: Request;
}

/** Makes a route handler that answers the result as JSON, unless it is a Response, and any failure as `{error}`. */
export function route<Params = unknown>(
  parameters: z.ZodObject | null,
  handle: (request: ApiRequest<Params>) => unknown,
) {
  return async (request: Request, context: { params: Promise<Params> }): Promise<Response> => {
    let response: Response;
    try {
      const query = new URL(request.url).searchParams;
      refuseUnknown(query.keys(), Object.keys(parameters?.shape ?? {}));
      const result = await handle({ query, params: await context.params, signal: request.signal, request });
      response = result instanceof Response ? result : Response.json(result);
    } catch (error) {
      const { code, message, status } = toAppError(error);
      response = Response.json({ error: { code, message } }, { status });
    }
    response.headers.set("Cache-Control", "no-store");
    return response;
  };
}

/** Stored bytes, which a browser must never take for a page. As text they would also be compressed, which is slower. */
export function bytesResponse(body: ReadableStream<Uint8Array>, headers: Record<string, string>): Response {
  return new Response(body, {
    headers: { "Content-Type": "application/octet-stream", "X-Content-Type-Options": "nosniff", ...headers },
  });
}
