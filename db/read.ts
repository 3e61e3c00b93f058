import "server-only";
import { type SQL, sql } from "drizzle-orm";
import { fullDisk } from "@/lib/disk";
import { AppError, cancelled, isAppError } from "@/lib/errors";
import type { DagSet, Scope, Viewer } from "@/lib/viewer";
import { Gate } from "@/lib/work/gate";
import { parseDatabaseUrl, placeOf } from "./database-url";
import type { Dialect, ValueCodec } from "./dialects/dialect";
import type { Connection, Driver, DriverError, Limits } from "./drivers/driver";
import { MAX_CONNECTIONS } from "./drivers/driver";
import { commaList, type Fields, type RowOf } from "./fields";
import { detectLayout } from "./layouts/detect";
import type { Layout } from "./layouts/layout";
import { hidesNothing, withinScope } from "./scope";

const LAYOUT_TTL_MS = 10_000;
const SLOW_READ_FACTOR = 6;
const HEAVY_CONNECTIONS = 2;

export interface DatabaseOptions {
  url: string;
  schema?: string;
  /** PGlite, which takes one connection and cannot cancel. */
  embedded?: boolean;
  /** The demo's folder, whose disk may fill. */
  dataDir?: string;
  timeoutMs: number;
  /** Previews are masked as they are read. */
  sensitiveNames: string[];
}

export interface Db {
  dialect: Dialect;
  layout: Layout;
  /** For XCom values and run conf on this layout and engine. */
  values: ValueCodec;
  /** False when some rows are hidden from the viewer. A table's statistics are then out of bounds. */
  seesEverything: boolean;
  /** Whether rows are hidden only because Airflow has not been asked about their DAG. */
  mayHideMore: boolean;
  sensitiveNames: string[];
  signal?: AbortSignal;
  /** `select <fields> <rest>` */
  select<F extends Fields>(fields: F, rest: SQL): Promise<RowOf<F>[]>;
  stream<F extends Fields>(fields: F, rest: SQL): AsyncIterable<RowOf<F>>;
}

type Work<T> = (db: Db) => Promise<T>;

async function openDriver({ url, schema, embedded = false, timeoutMs }: DatabaseOptions): Promise<Driver> {
  const address = parseDatabaseUrl(url);
  try {
    switch (address.engine) {
      case "postgres":
        return (await import("./drivers/postgres")).postgresDriver(address, schema, embedded);
      case "mysql":
        return (await import("./drivers/mysql")).mysqlDriver(address, schema);
      case "sqlite":
        return (await import("./drivers/sqlite")).sqliteDriver(address.path, timeoutMs);
    }
  } catch (error) {
    const message = `An option in --database-url cannot be used: ${(error as Error).message}`;
    throw new AppError("bad_database_url", message, 503);
  }
}

function statements(
  connection: Connection,
  { engine }: Dialect,
  scope: Scope,
): Pick<Db, "select" | "stream"> {
  const statement = (fields: Fields, rest: SQL) =>
    withinScope(
      sql`select ${commaList(Object.values(fields).map((field) => field.sql))} ${rest}`,
      scope,
      engine,
    );
  const decoder = <F extends Fields>(fields: F) => {
    const entries = Object.entries(fields);
    return (cells: unknown[]) => {
      const row: Record<string, unknown> = {};
      entries.forEach(([name, field], at) => {
        row[name] = field.decode(cells[at]);
      });
      return row as RowOf<F>;
    };
  };
  return {
    select: async (fields, rest) => (await connection.rows(statement(fields, rest))).map(decoder(fields)),
    async *stream(fields, rest) {
      const decode = decoder(fields);
      for await (const cells of connection.stream(statement(fields, rest))) yield decode(cells);
    },
  };
}

/** One for the process. It connects on first use. */
export class Database {
  private driver?: Promise<Driver>;
  private known?: { layout: Layout; expires: number };
  readonly connections: Gate;

  constructor(readonly options: DatabaseOptions) {
    this.connections = options.embedded ? new Gate(1) : new Gate(MAX_CONNECTIONS, HEAVY_CONNECTIONS);
  }

  /** While it is fresh enough to use without asking. */
  get layout(): Layout | undefined {
    return this.known && this.known.expires > Date.now() ? this.known.layout : undefined;
  }

  async session<T>(scope: Scope, limits: Limits, work: Work<T>): Promise<T> {
    this.driver ??= openDriver(this.options);
    const driver = await this.driver;
    const { dialect } = driver;
    const { sensitiveNames, dataDir } = this.options;
    const known = this.layout;
    try {
      return await driver.readOnly(limits, async (connection) => {
        const layout = known ?? (await detectLayout(connection, dialect));
        if (!known) this.known = { layout, expires: Date.now() + LAYOUT_TTL_MS };
        return work({
          dialect,
          layout,
          sensitiveNames,
          signal: limits.signal,
          values: dialect.values[layout.storage],
          seesEverything: hidesNothing(scope),
          mayHideMore: !!scope.undecided?.length,
          ...statements(connection, dialect, scope),
        });
      });
    } catch (error) {
      if (limits.signal?.aborted) throw cancelled();
      const full = dataDir && !isAppError(error) && (await fullDisk(dataDir));
      if (full) throw full;
      const explained = isAppError(error) ? error : driver.explain(error as DriverError, limits);
      if (explained) throw scope.everyDag ? explained : this.withoutPlace(explained);
      if (!known) throw error;
      // Airflow may have been upgraded since its layout was read.
      this.known = undefined;
      return this.session(scope, limits, work);
    }
  }

  /** Where the database is, is only for those who may read every DAG. */
  withoutPlace({ code, message, status, parameter }: AppError): AppError {
    const place = placeOf(parseDatabaseUrl(this.options.url));
    return new AppError(
      code,
      message.replaceAll(` at ${place}`, "").replaceAll(place, "its file"),
      status,
      parameter,
    );
  }

  async close(): Promise<void> {
    const { driver } = this;
    [this.driver, this.known] = [undefined, undefined];
    await Promise.allSettled([driver?.then((open) => open.close())]);
  }
}

/**
 * The only way to Airflow's database: read-only, with a time limit on each statement, and showing only
 * the rows that the viewer may read. `work` holds a connection, so it must not read again or wait on anything slow.
 */
export class Reader {
  constructor(
    readonly database: Database,
    private readonly viewer: Viewer,
    readonly signal?: AbortSignal,
  ) {}

  private session<T>(scope: Scope, work: Work<T>, patience = 1): Promise<T> {
    const { database, signal } = this;
    const limits = { timeoutMs: database.options.timeoutMs * patience, signal };
    return database.connections.run({ signal, isHeavy: patience > 1 }, () =>
      database.session(scope, limits, work),
    );
  }

  async seesEverything(): Promise<boolean> {
    return hidesNothing(await this.viewer.scope([]));
  }

  /** `about` names the DAGs that `work` reads. Others may be hidden from it, to spare Airflow the questions. */
  async read<T>(about: DagSet, work: Work<T>): Promise<T> {
    return this.session(await this.viewer.scope(about), work);
  }

  /** For one large value, or a slice of a whole table: serializing 100 MB takes longer than any page should. */
  async readSlowly<T>(about: DagSet, work: Work<T>): Promise<T> {
    return this.session(await this.viewer.scope(about), work, SLOW_READ_FACTOR);
  }

  /**
   * For rows of DAGs that are not known beforehand. `work` also sees the DAGs that Airflow has not been asked about.
   * It is asked about those in the result, and if it refuses one, the result is dropped and the work done again.
   */
  async readListing<T>(work: Work<T>, dagsIn: (result: T) => { dagId: string }[]): Promise<T> {
    let scope = await this.viewer.scope([]);
    for (const about = new Set<string>(); ;) {
      const { dags, xcoms, undecided = [] } = scope;
      if (undecided.length === 0) return this.session(scope, work);
      const hoped = { ...scope, dags: [...dags, ...undecided], xcoms: [...xcoms, ...undecided] };
      const result = await this.session(hoped, work);
      const unasked = dagsIn(result).flatMap(({ dagId }) => (undecided.includes(dagId) ? dagId : []));
      for (const dagId of unasked) about.add(dagId);
      scope = await this.viewer.scope([...about]);
      if (unasked.every((dagId) => scope.xcoms.includes(dagId))) return result;
    }
  }
}
