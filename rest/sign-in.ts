import { AppError } from "@/lib/errors";
import { jsonBody, notTheApi, refusal, send } from "./http";

export interface AirflowAccess {
  /** Without a trailing slash; may carry a path prefix. */
  url: string;
  username?: string;
  password?: string;
  token?: string;
  /** They are those of someone who signed in, not the server's own. */
  personal?: boolean;
}

const LOGIN_SETTINGS = "XCOM_BROWSER_AIRFLOW_USERNAME and XCOM_BROWSER_AIRFLOW_PASSWORD";

/** Basic auth on Airflow 2; on Airflow 3, a token fetched with the same name and password. */
export class SignIn {
  private token?: Promise<string>;

  constructor(
    private readonly access: AirflowAccess,
    private readonly timeoutMs: number,
  ) {}

  async headers(generation: 1 | 2): Promise<{ authorization?: string }> {
    const { username, password = "", token } = this.access;
    if (token && !username) return { authorization: `Bearer ${token}` };
    if (generation === 1) {
      const basic = Buffer.from(`${username}:${password}`).toString("base64");
      return username ? { authorization: `Basic ${basic}` } : {};
    }
    this.token ??= this.fetchToken().catch((error) => {
      this.token = undefined;
      throw error;
    });
    return { authorization: `Bearer ${await this.token}` };
  }

  /** Whether signing in again could help. */
  forgetToken(): boolean {
    const renewable = this.token !== undefined;
    this.token = undefined;
    return renewable;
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
  const { username, token, personal } = access;
  // Airflow 3 answers a token that is not valid with 403 as well.
  const message =
    personal || username
      ? `Airflow does not let ${personal ? "you" : username} do this. ${needs}`
      : `${explain(access, 2, 403)}${token ? ` ${needs}` : ""}`;
  return new AppError("airflow_credentials", message, 502);
}

function explain({ username, token, personal }: AirflowAccess, generation: 1 | 2, status: number): string {
  if (personal) return "Airflow no longer accepts your sign-in. Sign out, then sign in again.";
  const basicAuth =
    generation === 1
      ? " Airflow 2 also needs basic auth, which is off by default: set AIRFLOW__API__AUTH_BACKENDS=airflow.api.auth.backend.basic_auth,airflow.api.auth.backend.session and restart its webserver."
      : "";
  if (!username && token) {
    return `Airflow refused the token: it has expired, is not valid or lacks this permission. Replace XCOM_BROWSER_AIRFLOW_TOKEN, or set ${LOGIN_SETTINGS} so that tokens are renewed.`;
  }
  if (!username) return `Airflow asks for a sign-in. Set ${LOGIN_SETTINGS}.${basicAuth}`;
  const orNoDag = status === 403 ? ": the password is wrong, or the account may read no DAG" : "";
  return `Airflow refused the sign-in of ${username}${orNoDag}. Check ${LOGIN_SETTINGS}.${basicAuth}`;
}
