/** Stands in front of Next when sign-in is on, and says whom each request is for. */

import type { IncomingMessage, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { stringifySetCookie } from "cookie";
import { countDags } from "@/db/dags";
import type { Database } from "@/db/read";
import { Reader } from "@/db/read";
import {
  credentialsInForm,
  credentialsInHeader,
  localPath,
  PROBLEM_COOKIE,
  SESSION_PATH,
  SIGN_IN_PATH,
  SIGN_OUT_PATH,
} from "@/features/auth/form";
import { SessionCookies } from "@/features/auth/session";
import { AppError, toAppError } from "@/lib/errors";
import { withParams } from "@/lib/url";
import { NOBODY, notSignedIn, OPERATOR, refusedViewer, SIGNED_OUT, type Viewer } from "@/lib/viewer";
import { Accounts, isRefusal } from "@/rest/accounts/accounts";
import type { AirflowClient } from "@/rest/client";
import { overTls, refuse } from "./request-guard";
import type { SignInSettings } from "./sign-in-settings";

export type Handler = (request: IncomingMessage, response: ServerResponse) => unknown;
export type Serve = (
  request: IncomingMessage,
  response: ServerResponse,
  viewer: Viewer,
  client?: AirflowClient,
) => unknown;

type Visitor = Viewer & { client?: AirflowClient };

const OPEN_PATHS = /^\/(sign-in|icon\.svg|_next\/static(\/[\w~@%[\]-][\w.~@%[\]-]*)+)$/;
const MAX_FORM_BYTES = 32 * 1024;

const problemCookie = (problem: string) =>
  stringifySetCookie({
    name: PROBLEM_COOKIE,
    value: problem.slice(0, 600),
    maxAge: problem ? 10 : 0,
    path: SIGN_IN_PATH,
    httpOnly: true,
    sameSite: "lax",
  });

const EXPIRED = "Your sign-in has expired, or Airflow no longer accepts it. Sign in again.";

export function behindSignIn(
  app: Serve,
  { secret, airflowUrl, publicUrl }: SignInSettings,
  database?: Database,
): Handler {
  const accounts = new Accounts(
    airflowUrl,
    database &&
      (() =>
        new Reader(database, OPERATOR)
          .read("all", countDags)
          .catch((error) => Promise.reject(database.withoutPlace(toAppError(error))))),
  );
  const sessions = new SessionCookies(secret, airflowUrl);

  const isSecure = ({ headers }: IncomingMessage) =>
    publicUrl ? publicUrl.startsWith("https:") : overTls(headers);

  const sessionOf = (request: IncomingMessage) => sessions.read(request.headers.cookie, isSecure(request));

  /** The last entry is the one that the proxy added; the client may have made up the others. */
  function addressOf({ headers, socket }: IncomingMessage): string {
    const forwarded =
      publicUrl &&
      String(headers["x-forwarded-for"] ?? "")
        .split(",")
        .at(-1);
    return (forwarded || socket.remoteAddress || "").trim().slice(0, 64);
  }

  function redirect(response: ServerResponse, location: string, cookies: string[]): void {
    response.writeHead(303, { location, "set-cookie": cookies, "cache-control": "no-store" }).end();
  }

  function toForm(response: ServerResponse, next: string, problem = "", cookies: string[] = []): void {
    redirect(response, withParams(SIGN_IN_PATH, { next: next === "/" ? null : next }), [
      problemCookie(problem),
      ...cookies,
    ]);
  }

  async function signIn(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!(Number(request.headers["content-length"]) <= MAX_FORM_BYTES))
      throw new AppError("form_too_large", "A sign-in form must state its length, of at most 32 KB.", 413);
    const form = new URLSearchParams(await text(request));
    const next = localPath(form.get("next"));
    try {
      const session = await accounts.signIn(credentialsInForm(form), addressOf(request));
      redirect(response, next, [problemCookie(""), ...(await sessions.write(session, isSecure(request)))]);
    } catch (error) {
      toForm(response, next, toAppError(error).message);
    }
  }

  async function signOut(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const session = await sessionOf(request);
    session?.end();
    if (session) await accounts.signOut(session.credentials);
    toForm(response, "/", "", await sessions.write(undefined, isSecure(request)));
  }

  /** The cookie comes first, because a proxy may add an Authorization header of its own. */
  async function identify(request: IncomingMessage, response: ServerResponse): Promise<Visitor> {
    const session = await sessionOf(request);
    if (!session) {
      const credentials = credentialsInHeader(request.headers.authorization);
      if (!credentials) throw notSignedIn();
      return accounts.verify(credentials, addressOf(request));
    }
    try {
      const account = await accounts.verify(session.credentials);
      // A download that is under way stops too.
      const scope: Viewer["scope"] = (needed) =>
        session.hasEnded() ? Promise.reject(notSignedIn()) : account.scope(needed);
      return { ...account, scope, name: session.name };
    } catch (error) {
      // While Airflow or the database is down, someone stays signed in, and is told the cause.
      if (!isRefusal(error)) return refusedViewer(() => toAppError(error), session.name);
      response.setHeader("set-cookie", await sessions.write(undefined, isSecure(request)));
      throw new AppError("sign_in_expired", EXPIRED, 401);
    }
  }

  return async (request, response) => {
    const path = request.url?.split("?")[0] ?? "";
    const reads = request.method === "GET" || request.method === "HEAD";
    const serve = (viewer: Visitor) => app(request, response, viewer, viewer.client);
    let viewer: Visitor;
    try {
      if (reads && OPEN_PATHS.test(path)) return serve(SIGNED_OUT);
      if (reads && path === "/api/health") return serve(NOBODY);
      if (reads && path === SESSION_PATH)
        return response
          .writeHead((await sessionOf(request)) ? 204 : 401, { "cache-control": "no-store" })
          .end();
      if (request.method === "POST" && path === SIGN_IN_PATH) return await signIn(request, response);
      if (request.method === "POST" && path === SIGN_OUT_PATH) return await signOut(request, response);
      viewer = await identify(request, response);
    } catch (thrown) {
      const error = toAppError(thrown);
      const isPage = reads && request.headers.accept?.includes("text/html");
      // Next's router loads the page afresh after a refusal, and that request must still bring the cookie.
      if (!isPage) response.removeHeader("set-cookie");
      if (!isPage) return refuse(response, error);
      const ended = [response.getHeader("set-cookie") ?? []].flat().map(String);
      return toForm(
        response,
        localPath(request.url),
        error.code === "not_signed_in" ? "" : error.message,
        ended,
      );
    }
    return serve(viewer);
  };
}
