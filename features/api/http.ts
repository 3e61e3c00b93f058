import "server-only";
import { AppError, problemOf, toAppError } from "@/lib/errors";
import { refuseUnknown } from "@/lib/operations/input";
import type { Context, Download } from "@/lib/operations/operation";
import { download, perform } from "@/lib/operations/operation";
import type { Chunks } from "@/lib/values/stream";
import { capped, chunksOf, collect } from "@/lib/values/stream";
import { openApiDescription } from "./openapi";
import { ROUTES } from "./registry";

const MAX_BODY_BYTES = 2 ** 20;
const OPENAPI_PATH = "/api/openapi.json";

const MATCHERS = ROUTES.map((route) => ({
  ...route,
  pattern: new RegExp(`^${route.path.replace("{id}", "([^/]+)")}$`),
}));

function routeOf(method: string, path: string) {
  const own = MATCHERS.find(({ pattern }) => pattern.test(path))?.path;
  if (!own)
    throw new AppError("no_such_request", `There is no such request. ${OPENAPI_PATH} lists them.`, 404);
  const offered = MATCHERS.filter((route) => route.path === own);
  const route = offered.find((route) => route.method === (method === "HEAD" ? "GET" : method));
  if (!route)
    throw new AppError("bad_method", `${own} takes ${offered.map(({ method }) => method).join(", ")}.`, 405);
  return { ...route, id: route.pattern.exec(path)?.[1] };
}

async function jsonObject(request: Request): Promise<object> {
  const tooLong = () => new AppError("body_too_large", "The request's body is over a megabyte.", 413);
  const body = await collect(capped((request.body as Chunks | null) ?? chunksOf(), MAX_BODY_BYTES, tooLong));
  try {
    return JSON.parse(String(body));
  } catch {
    throw new AppError("bad_body", "The request's body must be a JSON object.");
  }
}

/** A browser must never take stored bytes for a page. As text they would also be compressed, which is slower. */
function downloadResponse({
  body,
  mediaType = "application/octet-stream",
  fileName,
  headers,
}: Download): Response {
  const plain = fileName && /^[\w.-]+$/.test(fileName);
  const named = plain ? `filename="${fileName}"` : `filename*=UTF-8''${encodeURIComponent(fileName ?? "")}`;
  return new Response(body, {
    headers: {
      "Content-Type": mediaType,
      ...(fileName && { "Content-Disposition": `attachment; ${named}` }),
      ...headers,
    },
  });
}

async function respond(request: Request, context: Context): Promise<Response> {
  const { pathname, searchParams } = new URL(request.url);
  if (pathname === OPENAPI_PATH) {
    refuseUnknown(searchParams.keys(), []);
    return Response.json(openApiDescription());
  }
  const { operation, method, id } = routeOf(request.method, pathname);
  const reads = method === "GET";
  refuseUnknown(
    searchParams.keys(),
    reads ? Object.keys(operation.input.shape).filter((name) => name !== "id") : [],
  );
  if (id) searchParams.set("id", id);
  const result = await perform(
    operation,
    context,
    reads ? searchParams : { ...(await jsonObject(request)), ...(id && { id }) },
  );
  if (operation.output !== download) return Response.json(result);
  const { body } = result as Download;
  // A download that nobody has begun to read would keep its file open.
  const drop = () => body.locked || body.cancel().catch(() => {});
  if (context.signal.aborted) drop();
  context.signal.addEventListener("abort", drop);
  return downloadResponse(result as Download);
}

/** Answers any `/api` request from the operations' own definitions, and any failure as `{error}`. */
export async function answerRequest(request: Request, context: Context): Promise<Response> {
  const response = await respond(request, context).catch((thrown) => {
    const error = toAppError(thrown);
    return Response.json({ error: problemOf(error) }, { status: error.status });
  });
  response.headers.set("Cache-Control", "no-store");
  return response;
}
