import { resolve } from "node:path";
import { AppError } from "@/lib/errors";

export interface ServerAddress {
  engine: "postgres" | "mysql";
  user: string;
  password: string;
  /** A host name, or the path of a Unix socket (MySQL) or of its folder (Postgres). */
  host: string;
  port: number;
  database: string;
  options: URLSearchParams;
}

export type DatabaseAddress = ServerAddress | { engine: "sqlite"; path: string };

const ENGINES = new Map<string, DatabaseAddress["engine"]>([
  ["postgres", "postgres"],
  ["postgresql", "postgres"],
  ["mysql", "mysql"],
  ["sqlite", "sqlite"],
]);

// SQLAlchemy's grammar rather than `URL`'s: it allows an empty host, and #, ? or / in a password.
const SERVER =
  /^(?:(?<user>[^:/]*)(?::(?<password>.*))?@)?(?:\[(?<ipv6>[^\]/]+)\]|(?<host>[^/:?@]*))(?::(?<port>\d{0,5}))?(?:\/(?<database>[^?]*))?(?:\?(?<query>.*))?$/;

function invalid(cause: string): AppError {
  return new AppError(
    "bad_database_url",
    `--database-url ${cause}. Write it like postgresql://user:password@host:5432/airflow, mysql://… or sqlite:////path/airflow.db.`,
    503,
  );
}

/** Like Python's `unquote`, which leaves a stray % alone. */
function unquote(text = ""): string {
  return text.replace(/(%[0-9a-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());
}

/** Each with its values, or none for the path of a file. */
export const TLS_OPTIONS: Record<ServerAddress["engine"], Record<string, string[]>> = {
  postgres: {
    sslmode: ["disable", "allow", "prefer", "require", "verify-ca", "verify-full"],
    channel_binding: ["disable", "prefer", "require"],
    ...{ sslrootcert: [], sslcert: [], sslkey: [] },
  },
  mysql: {
    ssl_mode: ["disabled", "preferred", "required", "verify_ca", "verify_identity"],
    ...{ ssl_ca: [], ssl_cert: [], ssl_key: [] },
  },
};

/** Ignoring one would connect with less protection than was asked for. Leaves them spelled as in `TLS_OPTIONS`. */
function checkTlsOptions(engine: ServerAddress["engine"], options: URLSearchParams): void {
  const known = TLS_OPTIONS[engine];
  const plain = (text: string) => text.toLowerCase().replace(/[\s_-]/g, "");
  const refuse = (cause: string) => new AppError("bad_database_url", `--database-url ${cause}.`, 503);
  for (const [typed, given] of [...options]) {
    if (!/ssl|tls|cert|encrypt|channel.?binding/i.test(typed)) continue;
    const name = Object.keys(known).find((name) => plain(name) === plain(typed));
    if (!name)
      throw refuse(
        `has the TLS option "${typed}", which is not understood. Those that are: ${Object.keys(known).join(", ")}`,
      );
    const values = known[name] ?? [];
    const value = values.length > 0 ? values.find((value) => plain(value) === plain(given)) : given.trim();
    if (!value)
      throw refuse(`has ${name}="${given}", but that takes ${values.join(", ") || "the path of a file"}`);
    options.delete(typed);
    options.set(name, value);
  }
}

export function parseDatabaseUrl(url: string): DatabaseAddress {
  const [, scheme, rest = ""] = /^([a-z][a-z0-9]*)(?:\+\w+)?:\/\/(.*)$/i.exec(url.trim()) ?? [];
  if (/^\s*["']/.test(url)) throw invalid("has quotes around it, which airflow.cfg and some env files keep");
  if (!scheme) throw invalid("is not a URL");
  const engine = ENGINES.get(scheme.toLowerCase());
  if (!engine) throw invalid(`names "${scheme}", but only Postgres, MySQL and SQLite are supported`);

  if (engine === "sqlite") {
    const path = /^\/(?:file:)?([^?]+)/.exec(rest)?.[1];
    if (!path || path === ":memory:") throw invalid("names no SQLite file");
    return { engine, path: resolve(path) };
  }

  const parts = SERVER.exec(rest)?.groups;
  if (!parts) throw invalid("has a malformed host or port");
  const options = new URLSearchParams(parts.query);
  checkTlsOptions(engine, options);
  const port = Number(options.get("port") || parts.port || (engine === "mysql" ? 3306 : 5432));
  if (!Number.isInteger(port) || port < 1 || port > 65535) throw invalid("has a port outside 1 to 65535");
  return {
    engine,
    user: options.get("user") ?? unquote(parts.user),
    password: options.get("password") ?? unquote(parts.password),
    host:
      options.get("unix_socket") ?? options.get("host") ?? (unquote(parts.ipv6 ?? parts.host) || "localhost"),
    port,
    database: options.get("dbname") ?? unquote(parts.database),
    options,
  };
}

/** Where the database is, without credentials. */
export function placeOf(address: DatabaseAddress): string {
  if (address.engine === "sqlite") return address.path;
  return address.host.startsWith("/") ? address.host : `${address.host}:${address.port}`;
}
