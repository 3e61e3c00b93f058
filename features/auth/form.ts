import { AppError } from "@/lib/errors";
import { pastedToken } from "@/lib/text/pasted-token";
import type { Credentials } from "@/lib/viewer";

export const SIGN_IN_PATH = "/sign-in";
export const SIGN_OUT_PATH = "/sign-out";
/** Answers 204 while the browser holds a session, and asks nothing of Airflow. */
export const SESSION_PATH = "/session";
/** Carries a failure back to the form. In the address, a link could make the page say anything. */
export const PROBLEM_COOKIE = "xcom-sign-in-problem";

/** Where to go after signing in: never to another site. */
export function localPath(wanted: string | null | undefined): string {
  const base = "http://own.invalid";
  const url = URL.parse(wanted ?? "/", base);
  if (url?.origin !== base || url.pathname.startsWith("//") || url.pathname === SIGN_IN_PATH) return "/";
  return url.pathname + url.search;
}

function tokenOf(pasted: string): Credentials {
  const token = pastedToken(pasted);
  if (token) return { token };
  throw new AppError("bad_token", "That is not a token. Paste only the value of access_token.", 401);
}

function passwordOf(name: string, password: string): Credentials {
  const username = name.trim();
  if (username && password) return { username, password };
  throw new AppError("no_credentials", "Give a user name and a password, or a token.", 401);
}

export function credentialsInForm(form: URLSearchParams): Credentials {
  const token = form.get("token")?.trim();
  return token ? tokenOf(token) : passwordOf(form.get("username") ?? "", form.get("password") ?? "");
}

export function credentialsInHeader(authorization = ""): Credentials | undefined {
  if (/^bearer /i.test(authorization)) return tokenOf(authorization);
  if (!/^basic /i.test(authorization)) return undefined;
  const [name = "", ...password] = Buffer.from(authorization.slice(6), "base64").toString().split(":");
  return passwordOf(name, password.join(":"));
}
