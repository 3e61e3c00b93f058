import { randomUUID } from "node:crypto";
import type { RunRef } from "@/lib/airflow/xcom";
import { AppError, isAppError } from "@/lib/errors";
import type { ErrorCode } from "@/lib/problem";
import type { ParamChanges } from "@/lib/url";
import { withParams } from "@/lib/url";
import {
  DEFAULT_TIMEOUT_MS,
  isDenied,
  isWebPage,
  jsonBody,
  notTheApi,
  refusal,
  send,
  unlessRedirected,
} from "./http";
import { Patience } from "./patience";
import type { AirflowAccess, CredentialHeaders } from "./sign-in";
import { credentialsRefused, hasCredentials, permissionRefused, SignIn } from "./sign-in";
import { WebSession } from "./web-session";

export interface AirflowApi {
  /** `/api/v1` on Airflow 2, `/api/v2` on Airflow 3. */
  generation: 1 | 2;
  version: string;
}

export interface ApiRequest {
  method?: "GET" | "POST" | "PATCH" | "DELETE";
  /** Segments below `/api/vN`, not yet encoded. */
  path: (string | number)[];
  query?: ParamChanges;
  /** Asks for the first page of a list that has cursors, which spares Airflow an exact count. */
  firstPage?: boolean;
  /** JSON text, sent as it is. */
  body?: string;
  accept?: string;
  /** What to say that it needs, if Airflow forbids it. */
  needs?: string;
  timeoutMs?: number;
  signal?: AbortSignal;
  /** Its body is passed on as it comes. With `start`, uncompressed, so that its length is known from the start. */
  streamed?: "whole" | "start";
  /** It only reads data, so a session may stand in for the password. */
  isRead?: boolean;
  /** A 404 is an answer, and no sign of an upgrade. */
  mayBeMissing?: boolean;
}

const VERSION_LIFETIME_MS = 60_000;
/** What an Airflow answers on the other generation's paths. */
const MOVED_STATUSES = [404, 405, 410];

/** What a sign-in for the wrong generation may meet. */
const OTHER_GENERATION_CODES: ErrorCode[] = ["airflow_credentials", "airflow_not_api", "airflow_redirect"];

export class AirflowClient {
  /** Names what is kept for these credentials. */
  readonly id = randomUUID();
  private found?: { api: Promise<AirflowApi>; at: number };
  private readonly signIn: SignIn;
  private readonly webSession: WebSession;
  private readonly patience = new Patience();

  constructor(
    readonly access: AirflowAccess,
    private readonly timeoutMs = DEFAULT_TIMEOUT_MS,
  ) {
    this.signIn = new SignIn(access, timeoutMs);
    this.webSession = new WebSession(access, timeoutMs);
  }

  api(): Promise<AirflowApi> {
    return this.found && Date.now() - this.found.at < VERSION_LIFETIME_MS ? this.found.api : this.discover();
  }

  discover(): Promise<AirflowApi> {
    const api = this.findApi();
    this.found = { api, at: Date.now() };
    api.catch(() => {
      this.found = undefined;
    });
    return api;
  }

  private async findApi(): Promise<AirflowApi> {
    const failures: unknown[] = [];
    for (const generation of [2, 1] as const) {
      try {
        const version = await this.versionAt(generation);
        if (version) return { generation, version };
      } catch (error) {
        if (!isAppError(error) || !OTHER_GENERATION_CODES.includes(error.code)) throw error;
        failures.push(error);
      }
    }
    throw failures[0] ?? notTheApi(this.access.url);
  }

  /** Airflow tells anyone, but a gateway in front of it may not. A password is spent only on that. */
  private async versionAt(generation: 1 | 2): Promise<string | undefined> {
    const { url, username } = this.access;
    const anonymously = () => send(`${url}/api/v${generation}/version`, {}, this.timeoutMs);
    let response =
      username || !hasCredentials(this.access)
        ? await this.patience.repeat(anonymously, true).catch(unlessRedirected)
        : undefined;
    if (!response || isDenied(response)) {
      await response?.body?.cancel();
      response = await this.authorised({ generation }, { path: ["version"] });
    }
    if (response.status >= 500) throw await refusal(response);
    const version = (await jsonBody(response))?.version;
    if (isDenied(response)) throw credentialsRefused(this.access, 2, 401);
    return typeof version === "string" ? version : undefined;
  }

  /**
   * A successful response, or an `AppError`. The request is built for the API that is found, and is repeated only
   * when Airflow certainly did not act on it: after a refused token, or when an upgrade has moved the API.
   */
  async request(build: (api: AirflowApi) => ApiRequest): Promise<Response> {
    let api = await this.api();
    let response = await this.authorised(api, build(api));
    if (MOVED_STATUSES.includes(response.status) && !(response.status === 404 && build(api).mayBeMissing)) {
      const before = api;
      api = await this.discover();
      if (api.generation !== before.generation) {
        await response.body?.cancel();
        response = await this.authorised(api, build(api));
      }
    }
    if (response.ok && !isWebPage(response)) return response;
    if (!isDenied(response) || (isWebPage(response) && response.status === 403))
      throw await refusal(response);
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

  private async authorised(
    { generation }: Pick<AirflowApi, "generation">,
    request: ApiRequest,
    renewOn = [401, 403],
  ): Promise<Response> {
    const {
      method,
      body,
      signal,
      streamed,
      accept = "application/json",
      timeoutMs = this.timeoutMs,
    } = request;
    const path = `${this.access.url}/api/v${generation}/${request.path.map(segment).join("/")}`;
    const url = withParams(path, request.query ?? {}, request.firstPage ? "cursor=" : "");
    const sendWith = (credentials: CredentialHeaders) => {
      const headers = {
        accept,
        ...(body !== undefined && { "content-type": "application/json" }),
        ...(streamed === "start" && { "accept-encoding": "identity" }),
        ...credentials,
      };
      const init = { method, body, headers, signal, streamed: !!streamed };
      return this.patience.repeat(() => send(url, init, timeoutMs), !method, signal);
    };
    const used = await this.signIn.headers(generation);
    if (used.authorization?.startsWith("Basic ")) {
      const response = (request.isRead && (await this.webSession.send(sendWith))) || (await sendWith(used));
      // Someone who has signed in is held to their password, which a session would outlive.
      if (request.isRead || this.access.personal || !isDenied(response)) return response;
      return (await this.webSession.send(sendWith)) ?? response;
    }
    // An expired token gets 401, one signed with a key that has since changed 403, and from a gateway a redirect.
    const response = await sendWith(used).catch((error) =>
      this.signIn.mayRenew(used) ? unlessRedirected(error) : Promise.reject(error),
    );
    if (response && !(renewOn.includes(response.status) && this.signIn.mayRenew(used, response.status)))
      return response;
    await response?.body?.cancel();
    return sendWith(await this.signIn.renew(used, generation));
  }
}

export function runPath({ dagId, runId }: RunRef): string[] {
  return ["dags", dagId, "dagRuns", runId];
}

function segment(name: string | number): string {
  // No encoding protects these: a URL parser resolves them, and the request would reach another endpoint.
  if (["", ".", ".."].includes(String(name))) {
    throw new AppError("bad_name", `Airflow's API cannot address anything named "${name}".`);
  }
  return encodeURIComponent(name);
}
