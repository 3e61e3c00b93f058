import type { RunRef } from "@/lib/airflow/xcom";
import { AppError } from "@/lib/errors";
import { DEFAULT_TIMEOUT_MS, isWebPage, jsonBody, notTheApi, refusal, send } from "./http";
import type { AirflowAccess } from "./sign-in";
import { credentialsRefused, permissionRefused, SignIn } from "./sign-in";

export interface AirflowApi {
  /** `/api/v1` on Airflow 2, `/api/v2` on Airflow 3. */
  generation: 1 | 2;
  version: string;
}

export interface ApiRequest {
  method?: "GET" | "POST" | "PATCH" | "DELETE";
  /** Segments below `/api/vN`, not yet encoded. */
  path: (string | number)[];
  query?: Record<string, string>;
  /** JSON text, sent as it is. */
  body?: string;
  accept?: string;
  /** What to say that it needs, if Airflow forbids it. */
  needs?: string;
  timeoutMs?: number;
}

const VERSION_LIFETIME_MS = 60_000;
/** What an Airflow answers on the other generation's paths. */
const MOVED_STATUSES = [404, 405, 410];

export class AirflowClient {
  private found?: { api: AirflowApi; at: number };
  private readonly signIn: SignIn;

  constructor(
    readonly access: AirflowAccess,
    private readonly timeoutMs = DEFAULT_TIMEOUT_MS,
  ) {
    this.signIn = new SignIn(access, timeoutMs);
  }

  async api(): Promise<AirflowApi> {
    return this.found && Date.now() - this.found.at < VERSION_LIFETIME_MS ? this.found.api : this.discover();
  }

  async discover(): Promise<AirflowApi> {
    for (const generation of [2, 1] as const) {
      const response = await send(`${this.access.url}/api/v${generation}/version`, {}, this.timeoutMs);
      if (response.status >= 500) throw await refusal(response);
      const version = (await jsonBody(response))?.version;
      if (typeof version !== "string") continue;
      this.found = { api: { generation, version }, at: Date.now() };
      return this.found.api;
    }
    throw notTheApi(this.access.url);
  }

  /**
   * A successful response, or an `AppError`. The request is built for the API that is found, and is repeated only
   * when Airflow certainly did not act on it: after a refused token, or when an upgrade has moved the API.
   */
  async request(build: (api: AirflowApi) => ApiRequest): Promise<Response> {
    let api = await this.api();
    let response = await this.authorised(api, build(api));
    if (MOVED_STATUSES.includes(response.status)) {
      const before = api;
      api = await this.discover();
      if (api.generation !== before.generation) {
        await response.body?.cancel();
        response = await this.authorised(api, build(api));
      }
    }
    if (response.ok && !isWebPage(response)) return response;
    if (!isDenied(response) || isWebPage(response)) throw await refusal(response);
    await response.body?.cancel();
    const isKnown = response.status === 403 && (api.generation === 2 || (await this.mayListDags(api)));
    const needs = build(api).needs ?? "It needs read on the DAG and on DAG Runs.";
    throw isKnown
      ? permissionRefused(this.access, needs)
      : credentialsRefused(this.access, api.generation, response.status);
  }

  /** Airflow 2 answers a wrong password with 403 too, if its sessions are one of the API's backends. */
  private async mayListDags(api: AirflowApi): Promise<boolean> {
    const response = await this.authorised(api, { path: ["dags"], query: { limit: "1" } });
    await response.body?.cancel();
    return response.ok;
  }

  /** Airflow's answer, whatever its status. */
  async ask(request: ApiRequest): Promise<Response> {
    return this.authorised(await this.api(), request, [401]);
  }

  /** A new token for the name and password. Airflow 2 has none. */
  async token(): Promise<string | undefined> {
    return (await this.api()).generation === 2 ? this.signIn.fetchToken() : undefined;
  }

  private async authorised(api: AirflowApi, request: ApiRequest, renewOn = [401, 403]): Promise<Response> {
    const { method, body, accept = "application/json", timeoutMs = this.timeoutMs } = request;
    const query = request.query ? `?${new URLSearchParams(request.query)}` : "";
    const url = `${this.access.url}/api/v${api.generation}/${request.path.map(segment).join("/")}${query}`;
    const sendOnce = async () => {
      const headers = {
        accept,
        ...(body === undefined ? {} : { "content-type": "application/json" }),
        ...(await this.signIn.headers(api.generation)),
      };
      return send(url, { method, body, headers }, timeoutMs);
    };
    const response = await sendOnce();
    // An expired token gets 401, but one signed with a key that has since changed gets 403.
    if (!renewOn.includes(response.status) || !this.signIn.forgetToken()) return response;
    await response.body?.cancel();
    return sendOnce();
  }
}

export function runPath({ dagId, runId }: RunRef): string[] {
  return ["dags", dagId, "dagRuns", runId];
}

function isDenied({ status }: Response): boolean {
  return status === 401 || status === 403;
}

function segment(name: string | number): string {
  // No encoding protects these: a URL parser resolves them, and the request would reach another endpoint.
  if (["", ".", ".."].includes(String(name))) {
    throw new AppError("bad_name", `Airflow's API cannot address anything named "${name}".`);
  }
  return encodeURIComponent(name);
}
