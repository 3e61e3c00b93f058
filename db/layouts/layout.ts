import type { SQL, SQLWrapper } from "drizzle-orm";
import type { PgColumn, PgTable } from "drizzle-orm/pg-core";
import type { Dialect, Storage } from "../dialects/dialect";

export type LayoutName = "2.x" | "3.0-3.3" | "3.4";

/** The columns that together name one XCom. */
export interface Locator {
  runPk: SQLWrapper;
  taskId: SQLWrapper;
  /** The map index, or on Airflow 3.4 the loop iteration where there is no map index. */
  slot: SQLWrapper;
  key: SQLWrapper;
  /** NULL before Airflow 3.4. */
  attemptId: SQLWrapper;
}

/** One place that holds XComs. A layout's XComs are the rows of its sources, and none is in two. */
export interface XcomSource extends Omit<Locator, "runPk"> {
  /** The tables, outermost first. */
  tables: PgTable[];
  /** Joins them, and leaves out rows that Airflow does not read. */
  joined?: SQL;
  /** Ties a row to `dag_run`. */
  inRun: SQL;
  /** `dag_run.id` without joining that table. */
  runPk: SQLWrapper;
  /** The same from the table of values alone. */
  runOfValue: SQLWrapper;
  /** `dagId` and `taskId` lead an index. */
  dagId: PgColumn;
  taskId: PgColumn;
  runId: PgColumn;
  key: PgColumn;
  /** Whether indexes lead with the key, and give a run's XComs in order. */
  indexedLikeXcom: boolean;
  mapIndex: SQLWrapper;
  /** What `map_index_template` gave, for the row of a position query. */
  mapName(dialect: Dialect): SQL;
  timestamp: PgColumn;
  /** Its table holds one row per XCom. */
  value: PgColumn;
  /** Finds that row. */
  valueAt(locator: Locator): SQL;
  iteration: SQLWrapper;
  /** The try's number where it is not the current try, else NULL. */
  earlierTry: SQLWrapper;
  /** Absent where Airflow keeps only the current try's XComs. */
  ofCurrentTry?: SQL;
}

/** What differs between Airflow's schemas. Columns that all of them share are used straight from `db/schema`. */
export interface Layout {
  name: LayoutName;
  /** Of `xcom.value` and `dag_run.conf`. */
  storage: Storage;
  xcomSources: XcomSource[];
  /** Over `dag_run`. */
  run: { logicalDate: SQLWrapper; runAfter: SQLWrapper; triggeredBy: SQLWrapper; dagVersionId: SQLWrapper };
  /** Over `dag`: its file is gone. */
  dagIsStale: SQL;
  /** A FROM item with the columns of `tries` in `db/schema/relations`. */
  tries: SQL;
  /** The same, holding current tries only, which is cheaper. */
  currentTries: SQL;
  /** Whether `serialized_dag` keeps a row per version of a DAG. */
  versionedDags: boolean;
  /** Over `dag_run`: it was made by `airflow dags test`. */
  runIsTest: SQL;
  /** Up to Airflow 2.9, `try_number` is one less while a task is deferred or waits to be rescheduled. */
  takesTriesBack: boolean;
  /** From Airflow 3.3, `dag_result` marks the XCom that is its run's result. */
  marksResults: boolean;
}

/** Table name to column name to type. */
export type Catalog = Map<string, Map<string, string>>;
