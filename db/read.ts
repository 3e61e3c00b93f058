import { type SQL, sql } from "drizzle-orm";
import pLimit from "p-limit";
import { fullDisk } from "@/lib/disk";
import { AppError, isAppError } from "@/lib/errors";
import { type Config, getConfig } from "@/lib/settings";
import { singleton } from "@/lib/singleton";
import { type DagSet, OPERATOR, requireViewer, type Scope } from "@/lib/viewer";
import { parseDatabaseUrl, placeOf } from "./database-url";
import type { Dialect, ValueCodec } from "./dialects/dialect";
import type { Connection, Driver, DriverError, Limits } from "./drivers/driver";
import { commaList, type Fields, type RowOf } from "./fields";
import { detectLayout } from "./layouts/detect";
import type { Layout } from "./layouts/layout";
import { withinScope } from "./scope";

const LAYOUT_TTL_MS = 10_000;
const SLOW_READ_FACTOR = 6;
/** Slow reads queue, so that they never hold all the connections. */
const slowReads = singleton("slow reads", () => pLimit(2));

export interface Db {
  dialect: Dialect;
  layout: Layout;
  /** For XCom values and run conf on this layout and engine. */
  values: ValueCodec;
  /** False when some rows are hidden from the viewer. A table's statistics are then out of bounds. */
  seesEverything: boolean;
  /** Whether rows are hidden only because Airflow has not been asked about their DAG. */
  mayHideMore: boolean;
  /** Whether Airflow was asked, through the option `logsOf`, and lets the viewer read this DAG's logs. */
  mayReadLogs(dagId: string): boolean;
  /** `select <fields> <rest>` */
  select<F extends Fields>(fields: F, rest: SQL): Promise<RowOf<F>[]>;
  stream<F extends Fields>(fields: F, rest: SQL): AsyncIterable<RowOf<F>>;
}

export interface ReadOptions extends Partial<Limits> {
  /** The DAG whose logs `work` will open. */
  logsOf?: string;
  /** The DAGs that `work` reads, where it is not all. Others may be hidden from it, to spare Airflow the questions. */
  about?: DagSet;
}

interface Access {
  scope: Scope;
  mayReadLogs: Db["mayReadLogs"];
}

const drivers = singleton("drivers", () => new Map<Config, Promise<Driver>>());
// Per bundle, unlike the drivers: a layout's tables must be the same objects as the queries'.
const layouts = new WeakMap<Driver, { layout: Layout; expires: number }>();

async function openDriver(config: Config): Promise<Driver> {
  const address = parseDatabaseUrl(config.databaseUrl);
  try {
    switch (address.engine) {
      case "postgres":
        return (await import("./drivers/postgres")).postgresDriver(
          address,
          config.databaseSchema,
          config.demo,
        );
      case "mysql":
        return (await import("./drivers/mysql")).mysqlDriver(address, config.databaseSchema);
      case "sqlite":
        return (await import("./drivers/sqlite")).sqliteDriver(address.path, config.queryTimeoutMs);
    }
  } catch (error) {
    throw new AppError(
      "bad_database_url",
      `An option in --database-url cannot be used: ${(error as Error).message}`,
      503,
    );
  }
}

function currentDriver(): Promise<Driver> {
  const config = getConfig();
  const driver = drivers.get(config) ?? openDriver(config);
  drivers.set(config, driver);
  return driver;
}

/** May wait for Airflow, so it comes before a connection is taken. */
async function viewerAccess({ logsOf, about = "all" }: ReadOptions): Promise<Access> {
  const viewer = requireViewer();
  const scope = await viewer.scope(about);
  const logs = logsOf !== undefined && (await viewer.mayReadLogs(logsOf));
  return { scope, mayReadLogs: (dagId) => viewer === OPERATOR || (logs && dagId === logsOf) };
}

function session(
  connection: Connection,
  dialect: Dialect,
  layout: Layout,
  { scope, mayReadLogs }: Access,
): Db {
  const statement = (fields: Fields, rest: SQL) =>
    withinScope(
      sql`select ${commaList(Object.values(fields).map((field) => field.sql))} ${rest}`,
      scope,
      dialect.engine,
    );
  const decoder = <F extends Fields>(fields: F) => {
    const entries = Object.entries(fields);
    return (cells: unknown[]) =>
      Object.fromEntries(entries.map(([name, field], at) => [name, field.decode(cells[at])])) as RowOf<F>;
  };
  return {
    dialect,
    layout,
    values: dialect.values[layout.storage],
    seesEverything: scope.dags === "all" && scope.xcoms === "all",
    mayHideMore: !!scope.undecided?.length,
    mayReadLogs,
    select: async (fields, rest) => (await connection.rows(statement(fields, rest))).map(decoder(fields)),
    async *stream(fields, rest) {
      const decode = decoder(fields);
      for await (const cells of connection.stream(statement(fields, rest))) yield decode(cells);
    },
  };
}

/**
 * The only way to Airflow's database: read-only, with a time limit on each statement, and showing only
 * the rows that the viewer may read.
 * `work` holds a connection, so it must not call `read` again or wait on anything slow.
 */
export async function read<T>(work: (db: Db) => Promise<T>, options: ReadOptions = {}): Promise<T> {
  return readAs(await viewerAccess(options), work, options);
}

export const readDag = <T>(dagId: string, work: (db: Db) => Promise<T>, options?: ReadOptions) =>
  read(work, { ...options, about: [dagId] });

/**
 * For rows of DAGs that are not known beforehand. `work` also sees the DAGs that Airflow has not been asked about.
 * It is asked about those in the result, and if it refuses one, the result is dropped and the work done again.
 */
export async function readListing<T>(
  work: (db: Db) => Promise<T>,
  dagsIn: (result: T) => { dagId: string }[],
  options: ReadOptions = {},
): Promise<T> {
  let access = await viewerAccess({ about: [] });
  for (const about = new Set<string>(); ; ) {
    const { dags, xcoms, undecided = [] } = access.scope;
    if (undecided.length === 0) return readAs(access, work, options);
    const hoped = { ...access.scope, dags: [...dags, ...undecided], xcoms: [...xcoms, ...undecided] };
    const result = await readAs({ ...access, scope: hoped }, work, options);
    const unasked = dagsIn(result).flatMap(({ dagId }) => (undecided.includes(dagId) ? dagId : []));
    for (const dagId of unasked) about.add(dagId);
    access = await viewerAccess({ about: [...about] });
    if (unasked.every((dagId) => access.scope.xcoms.includes(dagId))) return result;
  }
}

/** Where the database is, is only for those who may read every DAG. */
export function withoutPlace(error: AppError): AppError {
  const place = placeOf(parseDatabaseUrl(getConfig().databaseUrl));
  return new AppError(
    error.code,
    error.message.replaceAll(` at ${place}`, "").replaceAll(place, "its file"),
    error.status,
  );
}

async function readAs<T>(access: Access, work: (db: Db) => Promise<T>, options: ReadOptions): Promise<T> {
  const driver = await currentDriver();
  const limits = { timeoutMs: getConfig().queryTimeoutMs, ...options };
  const remembered = layouts.get(driver);
  const known = remembered && remembered.expires > Date.now() ? remembered.layout : undefined;
  try {
    return await driver.readOnly(limits, async (connection) => {
      const layout = known ?? (await detectLayout(connection, driver.dialect));
      if (!known) layouts.set(driver, { layout, expires: Date.now() + LAYOUT_TTL_MS });
      return work(session(connection, driver.dialect, layout, access));
    });
  } catch (error) {
    if (limits.signal?.aborted) throw new AppError("cancelled", "The request was cancelled.", 499);
    const { dataDir } = getConfig();
    const full = dataDir && !isAppError(error) && (await fullDisk(dataDir));
    if (full) throw full;
    const explained = isAppError(error) ? error : driver.explain(error as DriverError, limits);
    if (explained) throw access.scope.everyDag ? explained : withoutPlace(explained);
    if (!known) throw error;
    // Airflow may have been upgraded since its layout was read.
    layouts.delete(driver);
    return readAs(access, work, options);
  }
}

/** For one large value, or a slice of a whole table: serializing 100 MB takes longer than any page should. */
export function readSlowly<T>(work: (db: Db) => Promise<T>, options: ReadOptions = {}): Promise<T> {
  return slowReads(() =>
    read(work, { ...options, timeoutMs: getConfig().queryTimeoutMs * SLOW_READ_FACTOR }),
  );
}

export const layoutName = () => read(async (db) => db.layout.name, { about: [] });

export async function closeDatabase(): Promise<void> {
  const open = [...drivers.values()];
  drivers.clear();
  await Promise.allSettled(open.map(async (driver) => (await driver).close()));
}

/** The layout as last read, for a hint in the interface that is not worth a query. */
export async function lastKnownLayout(): Promise<Layout | undefined> {
  return currentDriver().then(
    (driver) => layouts.get(driver)?.layout,
    () => undefined,
  );
}
