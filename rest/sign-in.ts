import { AppError } from "@/lib/errors";
import { jsonBody, notTheApi, refusal, send } from "./http";
import { mwaaSession } from "./mwaa";
import { printedToken } from "./token-command";

export interface AirflowAccess {
  /** Without a trailing slash; may carry a path prefix. */
  url: string;
  username?: string;
  password?: string;
  token?: string;
  /** A shell command that prints a token. */
  tokenCommand?: string;
  /** The name of an MWAA environment. */
  mwaa?: string;
  /** They are those of someone who signed in, not the server's own. */
  personal?: boolean;
  /** People sign in with credentials of their own, and the server has none. */
  forOthers?: boolean;
}

export type CredentialHeaders = { authorization?: string; cookie?: string };

export const hasCredentials = ({ username, token, tokenCommand, mwaa }: AirflowAccess) =>
  !!(username || token || tokenCommand || mwaa);

const LOGIN_SETTINGS = "XCOM_BROWSER_AIRFLOW_USERNAME and XCOM_BROWSER_AIRFLOW_PASSWORD";
/** A 403 so soon after a renewal is about a permission, and signing in again would not help. */
const FRESH_MS = 60_000;

const bearer = (token: string) => ({ authorization: `Bearer ${token}` });

/** Turns any kind of credentials into headers, and renews those that expire. */
export class SignIn {
  private session?: { generation: 1 | 2; headers: Promise<CredentialHeaders>; opened?: CredentialHeaders };
  private readonly renewable = new WeakSet<CredentialHeaders>();
  private renewedAt = 0;

  constructor(
    private readonly access: AirflowAccess,
    private readonly timeoutMs: number,
  ) {}

  async headers(generation: 1 | 2): Promise<CredentialHeaders> {
    const { username, password = "", token, tokenCommand, mwaa } = this.access;
    if (!tokenCommand && !mwaa) {
      if (token && !username) return bearer(token);
      const basic = Buffer.from(`${username}:${password}`).toString("base64");
      if (generation === 1) return username ? { authorization: `Basic ${basic}` } : {};
    }
    if (this.session && (tokenCommand || this.session.generation === generation)) return this.session.headers;
    const session: typeof this.session = { generation, headers: this.open(generation) };
    this.session = session;
    try {
      session.opened = await session.headers;
      this.renewable.add(session.opened);
      return session.opened;
    } catch (error) {
      this.session = undefined;
      throw error;
    }
  }

  /** Whether signing in again could help after these were refused. */
  mayRenew(refused: CredentialHeaders, status?: number): boolean {
    const justRenewed = refused === this.session?.opened && Date.now() - this.renewedAt < FRESH_MS;
    return this.renewable.has(refused) && !(status === 403 && justRenewed);
  }

  /** Calls that were refused together share one renewal. */
  renew(refused: CredentialHeaders, generation: 1 | 2): Promise<CredentialHeaders> {
    if (refused === this.session?.opened) [this.session, this.renewedAt] = [undefined, Date.now()];
    return this.headers(generation);
  }

  private async open(generation: 1 | 2): Promise<CredentialHeaders> {
    const { url, tokenCommand, mwaa } = this.access;
    if (tokenCommand) return bearer(await printedToken(tokenCommand));
    if (!mwaa) return bearer(await this.fetchToken());
    const cookie = await mwaaSession(mwaa, url, generation);
    return generation === 2 ? bearer(cookie) : { cookie: `session=${cookie}` };
  }

  async fetchToken(): Promise<string> {
    const { url, username, password = "" } = this.access;
    // An Airflow that makes everyone an admin hands a token to a plain GET.
    const init = username
      ? {
          method: "POST",
          headers: { "content-type": "application/json" },
          body: JSON.stringify({ username, password }),
        }
      : {};
    const response = await send(`${url}/auth/token`, init, this.timeoutMs);
    if (response.status >= 500 || response.status === 429) throw await refusal(response);
    // The body of a refusal is never shown: a validation error would repeat the password.
    const token = (await jsonBody(response))?.access_token;
    if (typeof token === "string") return token;
    const refused = !username || [400, 401, 403, 422].includes(response.status);
    throw refused ? credentialsRefused(this.access, 2, 401) : notTheApi(response.url);
  }
}

export function credentialsRefused(access: AirflowAccess, generation: 1 | 2, status: number): AppError {
  return new AppError("airflow_credentials", explain(access, generation, status), 502);
}

export function permissionRefused(access: AirflowAccess, needs: string): AppError {
  const { username, personal } = access;
  // Airflow 3 answers a token that is not valid with 403 as well.
  const message =
    personal || username
      ? `Airflow does not let ${personal ? "you" : username} do this. ${needs}`
      : `${explain(access, 2, 403)}${hasCredentials(access) ? ` ${needs}` : ""}`;
  return new AppError("airflow_credentials", message, 502);
}

function explain(access: AirflowAccess, generation: 1 | 2, status: number): string {
  const { username, token, tokenCommand, mwaa, personal } = access;
  if (tokenCommand)
    return "Airflow refused the token that --token-command printed: it is not valid there, or lacks this permission.";
  if (mwaa)
    return `Airflow refused the session that MWAA opened for ${mwaa}. Check the Airflow role in your airflow:CreateWebLoginToken policy.`;
  if (personal) return "Airflow no longer accepts your sign-in. Sign out, then sign in again.";
  const basicAuth =
    generation === 1
      ? " If Airflow 2's own sign-in form takes no password, it needs basic auth: set AIRFLOW__API__AUTH_BACKENDS=airflow.api.auth.backend.basic_auth,airflow.api.auth.backend.session and restart its webserver."
      : "";
  if (!username && token) {
    return `Airflow refused the token: it has expired, is not valid or lacks this permission. Replace XCOM_BROWSER_AIRFLOW_TOKEN, or set ${LOGIN_SETTINGS} so that tokens are renewed.`;
  }
  if (!username)
    return `Airflow asks for a sign-in. Set ${LOGIN_SETTINGS}, or XCOM_BROWSER_AIRFLOW_TOKEN, or pass --token-command.${basicAuth}`;
  const orNoDag = status === 403 ? ": the password is wrong, or the account may read no DAG" : "";
  return `Airflow refused the sign-in of ${username}${orNoDag}. Check ${LOGIN_SETTINGS}.${basicAuth}`;
}
