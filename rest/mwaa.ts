import { parseSetCookie } from "cookie";
import { signedForAws } from "@/lib/aws";
import { AppError } from "@/lib/errors";
import { clip } from "@/lib/text/text";
import { DEFAULT_TIMEOUT_MS, jsonBody, sendUnfollowed } from "./http";

const LOGINS = {
  1: { path: "/aws_mwaa/login", cookie: "session" },
  2: { path: "/pluginsv2/aws_mwaa/login", cookie: "_token" },
};

/** MWAA's `CreateWebLoginToken`. The token opens one session, within a minute. */
export async function webLogin(environment: string): Promise<{ url: string; token: string }> {
  const { url, headers, region } = await signedForAws({
    service: { signing: "airflow", id: "MWAA" },
    defaultEndpoint: (region) => `https://env.airflow.${region}.amazonaws.com`,
    segments: ["webtoken", environment],
    method: "POST",
  });
  const response = await sendUnfollowed(url, { method: "POST", headers }, DEFAULT_TIMEOUT_MS).catch(
    () => undefined,
  );
  const {
    WebServerHostname: host,
    WebToken: token,
    message,
    Message = message,
  } = (response && (await jsonBody(response))) ?? {};
  if (typeof host === "string" && typeof token === "string") return { url: `https://${host}`, token };
  const cause = response
    ? clip(String(Message ?? `status ${response.status}`), 500)
    : `${new URL(url).host} did not answer`;
  throw new AppError(
    "mwaa_refused",
    `MWAA gave no sign-in for ${environment} in ${region}: ${cause.replace(/\.$/, "")}. Check the name, AWS_REGION, and that you may call airflow:CreateWebLoginToken.`,
    502,
  );
}

/** The cookie of a new session, which lasts 12 hours. */
export async function mwaaSession(environment: string, url: string, generation: 1 | 2): Promise<string> {
  const { path, cookie } = LOGINS[generation];
  const body = new URLSearchParams({ token: (await webLogin(environment)).token });
  const response = await sendUnfollowed(url + path, { method: "POST", body }, DEFAULT_TIMEOUT_MS);
  await response.body?.cancel();
  const set = response.headers.getSetCookie().map((line) => parseSetCookie(line, { decode: String }));
  const value = response.status < 400 && set.find(({ name }) => name === cookie)?.value;
  if (value) return value;
  const message = `MWAA's Airflow opened no session for ${environment} (status ${response.status}).`;
  throw new AppError("airflow_credentials", message, 502);
}
