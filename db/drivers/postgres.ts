import type { SQL } from "drizzle-orm";
import { PgDialect } from "drizzle-orm/pg-core";
import { drizzle } from "drizzle-orm/postgres-js";
import postgres from "postgres";
import { placeOf, type ServerAddress, TLS_OPTIONS } from "../database-url";
import { postgresDialect } from "../dialects/postgres";
import {
  CONNECT_TIMEOUT_MS,
  type Driver,
  explainNetwork,
  locked,
  lockLimitMs,
  MAX_CONNECTIONS,
  noSuchDatabase,
  notPermitted,
  timedOut,
  unavailable,
  wrongLogin,
} from "./driver";

const compiler = new PgDialect();

const pools = new Map<string, ReturnType<typeof openPool>>();
const poolKey = (address: ServerAddress) => `${JSON.stringify(address)} ${address.options}`;

/** One pool per address in the process: the demo's runner must share the product's single connection. */
export function postgresPool(address: ServerAddress, embedded: boolean) {
  const pool = pools.get(poolKey(address)) ?? openPool(address, embedded);
  pools.set(poolKey(address), pool);
  return pool;
}

function openPool(address: ServerAddress, embedded: boolean) {
  // Any other option would be sent as a start-up parameter, which PgBouncer refuses.
  const tls = new URLSearchParams(
    [...address.options].filter(([name]) => Object.hasOwn(TLS_OPTIONS.postgres, name)),
  );
  const socket = address.host.startsWith("/");
  if (!socket && !tls.has("sslmode") && !process.env.PGSSLMODE) tls.set("sslmode", "prefer");
  const client = postgres(`postgres:///?${tls}`, {
    host: address.host.includes(":") ? `[${address.host}]` : address.host,
    port: address.port,
    user: address.user,
    password: address.password,
    database: address.database,
    max: embedded ? 1 : MAX_CONNECTIONS,
    idle_timeout: embedded ? 0 : 60,
    max_lifetime: embedded ? null : 1800,
    connect_timeout: CONNECT_TIMEOUT_MS / 1000,
    cancel_timeout: 2,
    backoff: false,
    prepare: false,
    fetch_types: false,
    connection: { application_name: "xcom-browser" },
    onnotice: () => {},
  });
  // Drizzle also makes the client hand over times and JSON as text.
  return drizzle(client);
}

export function postgresDriver(
  address: ServerAddress,
  schema: string | undefined,
  embedded: boolean,
): Driver {
  const place = placeOf(address);
  const searchPath = schema
    ? `"${schema.replaceAll('"', '""')}"`
    : /search_path=(\S+)/.exec(address.options.get("options") ?? "")?.[1];
  const client = postgresPool(address, embedded).$client;
  return {
    dialect: postgresDialect,

    async readOnly({ timeoutMs, signal }, work) {
      // The server enforces the limit; this one is for a server that has gone silent.
      const deadline = () => AbortSignal.timeout(timeoutMs + 1000);
      const stop = () => (signal ? AbortSignal.any([signal, deadline()]) : deadline());
      const connection = await client.reserve().signal(AbortSignal.timeout(timeoutMs + CONNECT_TIMEOUT_MS));
      const send = (text: string, params: unknown[] = []) => {
        const query = connection.unsafe(text, params as string[]).values();
        // PGlite cannot cancel: the request would arrive as a second connection.
        return embedded ? query : query.signal(stop());
      };
      const run = (query: SQL) => {
        const { sql, params } = compiler.sqlToQuery(query);
        return send(sql, params);
      };
      try {
        // Set per transaction, so that it holds through PgBouncer and leaks to no other client of it.
        await send(
          `begin isolation level repeatable read read only; set local statement_timeout = ${Math.round(timeoutMs)};
           set local lock_timeout = ${lockLimitMs(timeoutMs)}; set local timezone = 'UTC'; set local datestyle = 'ISO'; set local jit = off`,
        );
        if (searchPath) await send("select set_config('search_path', $1, true)", [searchPath]);
        return await work({
          rows: run,
          async *stream(query) {
            for await (const rows of run(query).cursor(4)) yield* rows;
          },
        });
      } finally {
        // On a broken connection there is nothing to roll back, and the first error is the one to report.
        const rollback = connection.unsafe("rollback");
        await (embedded ? rollback : rollback.signal(deadline())).catch(() => {});
        connection.release();
      }
    },

    explain(error, limits) {
      switch (error.code) {
        case "57014":
        case "CONNECTION_DESTROYED":
          return timedOut(limits);
        case "55P03":
          return locked();
        case "28P01":
          return wrongLogin(address.user, place);
        case "3D000":
          return noSuchDatabase(address.database, place);
        case "42501":
          return notPermitted(error.message);
        case "40001":
          return unavailable(
            "standby_conflict",
            "The standby cancelled the query to keep up with its primary. Try again.",
          );
        case "28000":
        case "08P01":
        case "53300":
          return unavailable(
            "database_refused",
            `The database at ${place} refused the connection: ${error.message}.`,
          );
        default:
          return explainNetwork(error, place);
      }
    },

    close() {
      pools.delete(poolKey(address));
      return client.end({ timeout: 2 });
    },
  };
}
