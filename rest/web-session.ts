import { isAppError } from "@/lib/errors";
import { isDenied, send, sendUnfollowed, textBody, unlessRedirected } from "./http";
import type { AirflowAccess, CredentialHeaders } from "./sign-in";

/** Airflow allows only a few sign-ins a minute at its form. */
const RETRY_MS = 60_000;

const cookiesOf = (response: Response) =>
  response.headers
    .getSetCookie()
    .map((line) => line.split(";")[0])
    .join("; ");

/**
 * A session from Airflow 2's own sign-in form. Its API takes that by default, unlike basic auth, for which it also
 * hashes the password at each call, which takes ten times as long as the call.
 */
export class WebSession {
  private opened?: { cookie: Promise<string | undefined>; at: number };

  constructor(
    private readonly access: AirflowAccess,
    private readonly timeoutMs: number,
  ) {}

  /** Undefined where there is no such form, or Airflow does not accept the session for this call. */
  async send(call: (headers: CredentialHeaders) => Promise<Response>): Promise<Response | undefined> {
    this.opened ??= {
      cookie: this.open().catch((error) => (isAppError(error) ? undefined : Promise.reject(error))),
      at: Date.now(),
    };
    const used = this.opened;
    const cookie = await used.cookie;
    const response = cookie ? await call({ cookie }).catch(unlessRedirected) : undefined;
    if (response && !isDenied(response)) return response;
    await response?.body?.cancel();
    if (Date.now() - used.at < RETRY_MS) return undefined;
    if (this.opened === used) this.opened = undefined;
    return this.send(call);
  }

  private async open(): Promise<string | undefined> {
    const { url, username = "", password = "" } = this.access;
    const form = await send(`${url}/login/`, {}, this.timeoutMs);
    const token = /name="csrf_token"[^>]*value="([^"]+)"/.exec(await textBody(form))?.[1];
    if (!token) return undefined;
    const init = {
      method: "POST",
      headers: { cookie: cookiesOf(form), referer: form.url },
      body: new URLSearchParams({ username, password, csrf_token: token }),
    };
    const answer = await sendUnfollowed(form.url, init, this.timeoutMs);
    await answer.body?.cancel();
    // A refusal leads back to the form.
    const isIn = !/\/login\b/.test(answer.headers.get("location") ?? "/login");
    return isIn ? cookiesOf(answer) || cookiesOf(form) : undefined;
  }
}
