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

/** One request under a time limit that covers its body too. A redirect is not followed, so credentials stay put. */
export async function send(url: string, init: RequestInit, timeoutMs: number): Promise<Response> {
  const signal = AbortSignal.timeout(timeoutMs);
  const response = await fetch(url, { ...init, signal, redirect: "manual", cache: "no-store" }).catch(
    (error) => Promise.reject(transportError(error, url)),
  );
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
  if (name === "TimeoutError" || name === "AbortError") {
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

/** The body as an object, or undefined when it is not one. */
export async function jsonBody(response: Response): Promise<Record<string, unknown> | undefined> {
  const text = await response.text().catch((error) => Promise.reject(transportError(error, response.url)));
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
    return new AppError("airflow_failed", message, 502);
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
