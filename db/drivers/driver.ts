import type { SQL } from "drizzle-orm";
import { AppError } from "@/lib/errors";
import type { ErrorCode } from "@/lib/problem";
import { isTlsFailure, tlsCause } from "@/lib/tls";
import type { Dialect } from "../dialects/dialect";

/** Leaves room under the ten connections that one instance may hold. */
export const MAX_CONNECTIONS = 8;
export const CONNECT_TIMEOUT_MS = 5000;

export interface Limits {
  /** For each statement. */
  timeoutMs: number;
  signal?: AbortSignal;
}

export interface Connection {
  rows(query: SQL): Promise<unknown[][]>;
  /** Like `rows`, holding few at a time. */
  stream(query: SQL): AsyncIterable<unknown[]>;
}

export interface Driver {
  dialect: Dialect;
  /** Runs `work` on a connection that cannot write and ends each statement at the time limit. */
  readOnly<T>(limits: Limits, work: (connection: Connection) => Promise<T>): Promise<T>;
  /** The cause and next step for a failure that is the database's or the network's. */
  explain(error: DriverError, limits: Limits): AppError | undefined;
  close(): Promise<void>;
}

export type DriverError = Error & { code?: string };

/** For engines whose statements return few rows anyway. */
export function buffered(rows: Connection["rows"]): Connection {
  return {
    rows,
    async *stream(query) {
      yield* await rows(query);
    },
  };
}

export const unavailable = (code: ErrorCode, message: string) => new AppError(code, message, 503);

export const timedOut = ({ timeoutMs }: Limits) =>
  new AppError(
    "query_timeout",
    `The database did not answer within ${timeoutMs / 1000} s. Filter by a DAG or a run, or raise --query-timeout.`,
    504,
  );

/** A little under the time limit, so that waiting for a lock is told apart from slow work. */
export const lockLimitMs = (timeoutMs: number) => Math.max(1, Math.round(timeoutMs * 0.8));

export const locked = () =>
  unavailable(
    "database_busy",
    "Another session holds a lock on Airflow's tables, as a migration or a VACUUM FULL does. Try again when it has ended.",
  );

export const wrongLogin = (user: string, place: string) =>
  unavailable(
    "database_login",
    `The database at ${place} refused the user name or password for "${user}". Check --database-url; a password with @, : or / in it must be percent-encoded.`,
  );

export const noSuchDatabase = (name: string, place: string) =>
  unavailable("database_missing", `There is no database "${name}" at ${place}. Check --database-url.`);

export const notPermitted = (detail: string) =>
  unavailable(
    "database_permission",
    `The database user lacks a permission (${detail}). Grant it SELECT on Airflow's tables.`,
  );

const NETWORK_CAUSES: [RegExp, string][] = [
  [/^(ECONNREFUSED|ENOENT)$/, "nothing is listening there"],
  [/^(ENOTFOUND|EAI_AGAIN)$/, "the host name is unknown"],
  [/^(ETIMEDOUT|CONNECT_TIMEOUT|EHOSTUNREACH|ENETUNREACH)$/, "it did not answer"],
  [
    /^(ECONNRESET|EPIPE|CONNECTION_\w+|PROTOCOL_CONNECTION_LOST|ER_SERVER_SHUTDOWN|57P0\d)$/,
    "the connection was closed",
  ],
  [/^PROTOCOL_ERROR$/, "something other than that kind of database answered"],
];

export function explainNetwork(error: DriverError, place: string): AppError | undefined {
  const code = error.code ?? "";
  if (isTlsFailure(code)) {
    return unavailable(
      "database_tls",
      `TLS to the database at ${place} failed: ${tlsCause(error)}. Check the SSL settings in --database-url.`,
    );
  }
  const cause = NETWORK_CAUSES.find(([codes]) => codes.test(code))?.[1];
  return cause === undefined
    ? undefined
    : unavailable(
        "database_down",
        `Cannot reach the database at ${place}: ${cause}. Check that it is running and that --database-url is right.`,
      );
}
