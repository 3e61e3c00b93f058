import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { AppError, isAppError } from "@/lib/errors";
import type { Credentials, Session, Viewer } from "@/lib/viewer";
import type { AirflowApi } from "../client";
import { AirflowClient } from "../client";
import { DEFAULT_TIMEOUT_MS, jsonBody, send, unlessRedirected } from "../http";
import { Failures } from "./failures";
import { Grants } from "./grants";
import { usesFab } from "./manager";
import { confirmSignIn, findScope, mayReadLogs, REFUSED, signInRefused } from "./permissions";
import { recent } from "./recent";

export type Account = Viewer & { client: AirflowClient };

const IDLE_MS = 10 * 60_000;
const SIGN_OUT_TIMEOUT_MS = 5000;
const BASIC_AUTH_HINT = " Airflow 2 also needs basic_auth in [api] auth_backends.";

const keyOf = (credentials: Credentials) =>
  createHash("sha256").update(JSON.stringify(credentials)).digest("base64");

export const isRefusal = (error: unknown) => isAppError(error) && error.code === REFUSED;

/** The people whom Airflow knows, each with what it last said they may read. */
export class Accounts {
  private readonly known = new LRUCache<string, Account>({ max: 1000, ttl: IDLE_MS, updateAgeOnGet: true });
  private readonly failures = new Failures();
  /** As the last person to ask was told. A gateway may tell nobody else. */
  private api: AirflowApi = { generation: 2, version: "" };

  constructor(
    private readonly url: string,
    private readonly countDags?: () => Promise<number>,
  ) {}

  /**
   * Resolves only if Airflow has accepted the credentials lately.
   * `address` is given for credentials that anyone could have made up, whose failures are limited.
   */
  async verify(credentials: Credentials, address?: string): Promise<Account> {
    const key = keyOf(credentials);
    const known = this.known.get(key);
    const username = "username" in credentials ? credentials.username : undefined;
    // Known credentials are held to the limit too, or a right guess would stand out from the refused ones.
    const forgive = address === undefined ? undefined : this.failures.begin(address, username);
    if (known) forgive?.();
    const account = known ?? this.open(credentials);
    this.known.set(key, account);
    try {
      await account.scope([]);
      if (!known) forgive?.();
      return account;
    } catch (error) {
      this.known.delete(key);
      if (!known && !isRefusal(error)) forgive?.();
      if (!isRefusal(error) || this.api.generation === 2) throw error;
      throw new AppError(REFUSED, signInRefused().message + BASIC_AUTH_HINT, 401);
    }
  }

  /** On Airflow 3 the session holds a token in place of the password. Airflow 2 has none to give. */
  async signIn(credentials: Credentials, address: string): Promise<Session> {
    const { client } = await this.verify(credentials, address);
    if ("token" in credentials) return { name: await this.ownerOf(credentials.token), credentials };
    const token = await client.token();
    return { name: credentials.username, credentials: token ? { token } : credentials };
  }

  /** Recent Airflows revoke the token. Others ignore this, and one that is down must not keep someone signed in. */
  async signOut(credentials: Credentials): Promise<void> {
    if ("token" in credentials) {
      const { token } = credentials;
      const headers = { authorization: `Bearer ${token}`, cookie: `_token=${token}` };
      // Its answer is a redirect, which `send` takes for a failure.
      await send(`${this.url}/api/v2/auth/logout`, { headers }, SIGN_OUT_TIMEOUT_MS).then(jsonBody, () => {});
    }
    this.known.delete(keyOf(credentials));
  }

  private open(credentials: Credentials): Account {
    const client = new AirflowClient({ url: this.url, personal: true, ...credentials });
    const logs = new LRUCache<string, () => Promise<boolean>>({
      max: 200,
      memoMethod: (dagId) =>
        recent(async () => (await mayReadLogs(client, dagId)) || confirmSignIn(client).then(() => false)),
    });
    const grants = new Grants(client);
    const scope = recent(async () => {
      try {
        this.api = await client.api();
        await this.requirePasswords();
        return await findScope(client, { countDags: this.countDags, decidesAtOnce: this.usesFab });
      } catch (error) {
        throw isAppError(error) && error.code === "airflow_credentials" ? signInRefused() : error;
      }
    });
    return {
      client,
      scope: async (needed) => grants.decide(await scope(), needed),
      mayReadLogs: (dagId) => logs.memo(dagId)(),
    };
  }

  private readonly usesFab = recent(() => usesFab(this.url, this.api));

  private readonly requirePasswords = recent(async () => {
    const { generation } = this.api;
    const path = generation === 1 ? "/api/v1/dags?limit=1" : "/auth/token";
    const body = await send(this.url + path, {}, DEFAULT_TIMEOUT_MS).then(jsonBody, unlessRedirected);
    if (!body?.dags && !body?.access_token) return;
    const setting =
      generation === 1 ? "[api] auth_backends and AUTH_ROLE_PUBLIC" : "simple_auth_manager_all_admins";
    throw new AppError(
      "airflow_open",
      `This Airflow lets anyone in without a password (see ${setting}), so signing in would prove nothing. XCom Browser admits nobody until that is changed.`,
      503,
    );
  });

  /** Only for the header, and only recent Airflows tell. */
  private async ownerOf(token: string): Promise<string> {
    const init = { headers: { authorization: `Bearer ${token}` } };
    const me = await send(`${this.url}/ui/auth/me`, init, DEFAULT_TIMEOUT_MS).then(jsonBody, () => undefined);
    return typeof me?.username === "string" ? me.username : "Token";
  }
}
