import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import { ACTION_REFUSAL } from "@/lib/action-refusal";
import { AppError } from "@/lib/errors";
import type { ErrorCode } from "@/lib/problem";

export const isLoopback = (host: string) => /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/.test(host);

const PROXY_HEADERS = ["forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip"];

const forbidden = (code: ErrorCode, message: string) => new AppError(code, message, 403);

/**
 * Loopback keeps other machines out, but not other sites open in the user's browser:
 * they can send requests here, or point a name of their own at this address.
 * With sign-in any name will do, since a browser sends no session to another site's name.
 */
export function foreignRequest(
  headers: IncomingHttpHeaders,
  signIn?: { publicUrl?: string },
): AppError | undefined {
  const own = /^[\w.:[\]-]+$/.test(headers.host ?? "") ? URL.parse(`http://${headers.host}`) : null;
  if (!signIn && PROXY_HEADERS.some((name) => name in headers)) {
    return forbidden(
      "proxied",
      "This request came through a proxy, and without sign-in that would show every XCom to anyone who reaches it. Start XCom Browser with --public-url.",
    );
  }
  if (!own || !(signIn || isLoopback(own.hostname))) {
    return forbidden(
      "foreign_host",
      "This request names another host. Open XCom Browser as localhost or 127.0.0.1, or start it with --public-url.",
    );
  }
  const origin = signIn?.publicUrl ?? (signIn && overTls(headers) ? `https://${own.host}` : own.origin);
  const embedded = headers["sec-fetch-site"]?.endsWith("-site") && headers["sec-fetch-mode"] !== "navigate";
  if (embedded || (headers.origin !== undefined && headers.origin !== origin)) {
    const advice = `Open XCom Browser at ${origin}; behind a proxy, give its address as --public-url.`;
    return forbidden("foreign_origin", `Requests from other sites are refused. ${advice}`);
  }
  return undefined;
}

export const overTls = (headers: IncomingHttpHeaders) => headers["x-forwarded-proto"] === "https";

export function refuse(response: ServerResponse, { status, code, message }: AppError): void {
  if (status === 401) response.setHeader("WWW-Authenticate", "Bearer");
  if (response.req.headers["next-action"]) {
    response.writeHead(status, { "Content-Type": "text/plain" }).end(ACTION_REFUSAL + message);
    return;
  }
  response
    .writeHead(status, { "Content-Type": "application/json", "Cache-Control": "no-store" })
    .end(JSON.stringify({ error: { code, message } }));
}
