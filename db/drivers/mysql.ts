import { readFileSync } from "node:fs";
import { MySqlDialect } from "drizzle-orm/mysql-core";
import { createPool, type PoolOptions, type RowDataPacket } from "mysql2/promise";
import { AppError } from "@/lib/errors";
import { placeOf, type ServerAddress } from "../database-url";
import { mysqlDialect } from "../dialects/mysql";
import {
  buffered,
  CONNECT_TIMEOUT_MS,
  type Driver,
  type DriverError,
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

const compiler = new MySqlDialect();

/** As in MySQL's own client, a certificate file asks for TLS, and a socket has no need of it. */
function modeOf({ options, host }: ServerAddress): string {
  const hasFiles = options.has("ssl_ca") || options.has("ssl_cert");
  return options.get("ssl_mode") ?? (hasFiles ? "required" : host.startsWith("/") ? "disabled" : "preferred");
}

function tlsOf({ options }: ServerAddress, mode: string): PoolOptions["ssl"] {
  if (mode === "disabled") return undefined;
  const [ca, cert, key] = ["ssl_ca", "ssl_cert", "ssl_key"].map((name) => {
    const path = options.get(name);
    return path ? readFileSync(path) : undefined;
  });
  return {
    ca,
    cert,
    key,
    rejectUnauthorized: !!ca || mode.startsWith("verify"),
    verifyIdentity: mode === "verify_identity",
  };
}

function openPool(address: ServerAddress, database: string, mode: string) {
  return createPool({
    ...(address.host.startsWith("/")
      ? { socketPath: address.host }
      : { host: address.host, port: address.port }),
    user: address.user,
    password: address.password,
    database,
    ssl: tlsOf(address, mode),
    // Without TLS, the default authentication of MySQL 8 encrypts the password with this key.
    allowPublicKeyRetrieval: true,
    connectionLimit: MAX_CONNECTIONS,
    connectTimeout: CONNECT_TIMEOUT_MS,
    dateStrings: true,
    jsonStrings: true,
    rowsAsArray: true,
  });
}

export function mysqlDriver(address: ServerAddress, schema: string | undefined): Driver {
  const place = placeOf(address);
  const database = schema ?? address.database;
  const mode = modeOf(address);
  const first = openPool(address, database, mode);
  let pool = first;
  // A server without TLS is asked for it only once, because MySQL blocks a host that breaks off many handshakes.
  const connect = () =>
    pool.getConnection().catch((error: DriverError) => {
      if (mode !== "preferred" || error.code !== "HANDSHAKE_NO_SSL_SUPPORT") throw error;
      if (pool === first) pool = openPool(address, database, "disabled");
      return pool.getConnection();
    });
  return {
    dialect: mysqlDialect,

    async readOnly({ timeoutMs, signal }, work) {
      const connection = await connect();
      const send = async (sql: string, values: unknown[] = []) => {
        signal?.throwIfAborted();
        // The server enforces the limit; this one is for a server that has gone silent.
        const [rows] = await connection.query<RowDataPacket[][]>({ sql, values, timeout: timeoutMs + 1000 });
        return rows;
      };
      // A query that cannot be ended here still ends at the time limit.
      const interrupt = () => pool.query("kill query ?", [connection.threadId]).catch(() => {});
      signal?.addEventListener("abort", interrupt);
      try {
        // The client escapes parameters with backslashes, so the server's own sql_mode must not apply.
        await send(
          "set time_zone = '+00:00', sql_mode = '', max_execution_time = ?, lock_wait_timeout = ?, sort_buffer_size = 4194304",
          [Math.round(timeoutMs), Math.max(1, Math.floor(lockLimitMs(timeoutMs) / 1000))],
        );
        await send("start transaction read only");
        const result = await work(
          buffered((query) => {
            const { sql, params } = compiler.sqlToQuery(query);
            return send(sql, params);
          }),
        );
        await send("rollback");
        connection.release();
        return result;
      } catch (error) {
        connection.destroy();
        throw error;
      } finally {
        signal?.removeEventListener("abort", interrupt);
      }
    },

    explain(error, limits) {
      switch (error.code) {
        case "ER_LOCK_WAIT_TIMEOUT":
          return locked();
        case "ER_QUERY_TIMEOUT":
        case "PROTOCOL_SEQUENCE_TIMEOUT":
          return timedOut(limits);
        case "ER_ACCESS_DENIED_ERROR":
          return wrongLogin(address.user, place);
        case "ER_BAD_DB_ERROR":
          return noSuchDatabase(database, place);
        case "ER_DBACCESS_DENIED_ERROR":
        case "ER_TABLEACCESS_DENIED_ERROR":
          return notPermitted(error.message);
        case "ER_CANT_AGGREGATE_2COLLATIONS":
        case "ER_CANT_AGGREGATE_3COLLATIONS":
        case "ER_CANT_AGGREGATE_NCOLLATIONS":
        case "ER_IMPOSSIBLE_STRING_CONVERSION":
          return new AppError(
            "bad_filter",
            "A name in the filter has a character, such as an emoji, that Airflow's MySQL tables cannot hold.",
          );
        case "ER_UNKNOWN_SYSTEM_VARIABLE":
          return unavailable(
            "unsupported_engine",
            `The server at ${place} is not MySQL 8. MariaDB is not supported.`,
          );
        case "ER_CON_COUNT_ERROR":
        case "ER_SECURE_TRANSPORT_REQUIRED":
          return unavailable(
            "database_refused",
            `The database at ${place} refused the connection: ${error.message}.`,
          );
        default:
          return explainNetwork(error, place);
      }
    },

    close: async () => void (await Promise.all([...new Set([first, pool])].map((open) => open.end()))),
  };
}
