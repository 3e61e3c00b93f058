import pLimit from "p-limit";
import { cancelled, isAppError } from "@/lib/errors";
import { remembered } from "@/lib/remembered";
import "server-only";
import { AppError } from "@/lib/errors";
import { isTlsFailure, tlsCause } from "@/lib/tls";

export const DEFAULT_TIMEOUT_MS = 15_000;

const NEVER_CONNECTED: Record<string, string> = {
  ECONNREFUSED: "nothing is listening there",
  ENOTFOUND: "the host name is unknown",
  EAI_AGAIN: "the host name could not be looked up",
  UND_ERR_CONNECT_TIMEOUT: "the connection timed out",
};

/** What one Airflow is asked at a time, whoever asks. */
export const CALLS_AT_ONCE = 4;
const turnsAt = remembered((_origin: string) => pLimit(CALLS_AT_ONCE));

export interface Sending extends RequestInit {
  /** The body goes to a reader who may be slow, so the time limit ends with the headers. */
  streamed?: boolean;
}

async function fetchInTime(url: string, { streamed, signal, ...init }: Sending, timeoutMs: number) {
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(new DOMException("", "TimeoutError")), timeoutMs).unref();
  const response = await fetch(url, {
    ...init,
    signal: signal ? AbortSignal.any([signal, late.signal]) : late.signal,
    redirect: "manual",
    cache: "no-store",
  });
  if (streamed) clearTimeout(timer);
  return response;
}

/** One request, in its turn and under a time limit. A redirect is not followed, so credentials stay put. */
export const sendUnfollowed = (url: string, init: Sending, timeoutMs: number) =>
  turnsAt(new URL(url).origin)(fetchInTime, url, init, timeoutMs).catch((error) =>
    Promise.reject(transportError(error, url)),
  );

/** The same where a redirect is a failure. */
export async function send(url: string, init: Sending, timeoutMs: number): Promise<Response> {
  const response = await sendUnfollowed(url, init, timeoutMs);
  if (response.status < 300 || response.status >= 400) return response;
  await response.body?.cancel();
  const target = response.headers.get("location")?.split("?")[0] ?? "another address";
  throw new AppError(
    "airflow_redirect",
    `${place(url)} redirects to ${target}. Set --airflow-url to the address that serves Airflow's API itself, not to a sign-in page.`,
    502,
  );
}

export function transportError(error: unknown, url: string): AppError {
  const { host } = new URL(url);
  const { name, cause } = error as { name?: string; cause?: { code?: string } };
  if (name === "AbortError") return cancelled();
  if (name === "TimeoutError") {
    return new AppError("airflow_timeout", `Airflow at ${host} did not answer in time. Try again.`, 504);
  }
  const code = cause?.code ?? "no reason given";
  if (["ECONNRESET", "EPIPE", "UND_ERR_SOCKET"].includes(code)) {
    return new AppError("airflow_cut_off", `Airflow at ${host} closed the connection. Try again.`, 502);
  }
  const tlsAdvice = /CERT|SIGNATURE/.test(code)
    ? "Check --airflow-url, or name the certificate of its authority in NODE_EXTRA_CA_CERTS."
    : "Check whether --airflow-url should start with http://.";
  const [why, advice] = isTlsFailure(code)
    ? [tlsCause({ code }), tlsAdvice]
    : [
        NEVER_CONNECTED[code] ?? code,
        "Check that its API server (the webserver on Airflow 2) is running, and --airflow-url.",
      ];
  return new AppError("airflow_unreachable", `Airflow cannot be reached at ${host}: ${why}. ${advice}`, 502);
}

export function isWebPage(response: Response): boolean {
  return response.headers.get("content-type")?.includes("html") ?? false;
}

export function notTheApi(url: string): AppError {
  return new AppError(
    "airflow_not_api",
    `${place(url)} answered with a web page or other text, not as Airflow's API does. Check --airflow-url, its path prefix included, and any sign-in proxy in front of Airflow.`,
    502,
  );
}

export const textBody = (response: Response) =>
  response.text().catch((error) => Promise.reject(transportError(error, response.url)));

/** The body as an object, or undefined when it is not one. */
export async function jsonBody(response: Response): Promise<Record<string, unknown> | undefined> {
  const text = await textBody(response);
  try {
    const body = JSON.parse(text);
    return typeof body === "object" && body !== null ? body : undefined;
  } catch {
    return undefined;
  }
}

/** Airflow's refusal in its own words. */
export async function refusal(response: Response): Promise<AppError> {
  const { status, url } = response;
  const body = await jsonBody(response);
  if (status >= 500) {
    const message = `Airflow, or a proxy in front of it, failed with status ${status}. Its server log has the cause.`;
    return new AppError("airflow_failed", message, status === 500 ? 502 : 503);
  }
  if (!body) return notTheApi(url);
  const words = describe(body.detail ?? body.title ?? body.error) || `status ${status}`;
  return new AppError("airflow_refused", `Airflow refused: ${words.slice(0, 2000)}`, status);
}

/** FastAPI's `detail` is a sentence, a list of field errors, or a database error whose SQL is left out here. */
function describe(detail: unknown): string {
  if (Array.isArray(detail)) return detail.map(describe).join("; ");
  if (typeof detail !== "object" || detail === null) return String(detail ?? "");
  const { loc, msg, reason, message } = detail as Record<string, unknown>;
  if (reason === "Unique constraint violation")
    return "a run with this run id or logical date already exists.";
  return Array.isArray(loc) ? `${loc.at(-1)}: ${msg}` : String(reason ?? message ?? "");
}

function place(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}

/** For `catch`: a gateway sends someone whom it does not know to its sign-in page. */
export function unlessRedirected(error: unknown): undefined {
  if (!isAppError(error) || error.code !== "airflow_redirect") throw error;
}

/** Airflow itself was reached, and failed on this one request. */
export const isOwnFailure = (error: unknown) =>
  isAppError(error) && error.code === "airflow_failed" && error.status === 502;

export function isDenied({ status }: Response): boolean {
  return status === 401 || status === 403;
}
