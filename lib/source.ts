import type { StartedRun, XcomAddress } from "./airflow/control";
import type { DagCode, DagDefinition, DefinitionSource, Param } from "./airflow/definition";
import type { NameField, NameFilter, Sort, SortColumn, XcomFilter } from "./airflow/filter";
import type { RegionAddress } from "./airflow/links";
import type { Dag, Run, Suggestions, TaskState, TaskSummary, XcomCount, XcomRow } from "./airflow/models";
import type { CountStep, StorageReport } from "./airflow/storage";
import type { Try } from "./airflow/tries";
import type { RunRef, TaskRef } from "./airflow/xcom";
import type { Condition } from "./conditions/parse";
import type { Engine } from "./engine";
import { AppError } from "./errors";
import type { LogAddress } from "./logs/template";
import type { StoredValue } from "./values/decode";
import type { Chunks } from "./values/stream";
import type { Value } from "./values/tree";

/** What features may ask of an Airflow. It speaks of DAG and run ids, and shows only what its viewer may read. */
export interface Source {
  /** What the status page calls it. */
  name: string;
  /** Names whose rights it reads with. What is kept of its answers must not serve another. */
  rights: string;
  about(): Promise<About>;
  /** As far as the source itself can tell it. */
  version(): Promise<{ number: string; range: string }>;
  /** Proves that it can be read, and says what it is. */
  status(showPlaces: boolean): Promise<{ subject: string; detail: string }[]>;
  /** The same with the server's own rights where it has any, for learning what to mask. */
  unrestricted(): Source;

  /** By id. */
  dags(query: DagQuery): Promise<Dag[]>;
  /** For a run, that of the version that ran where Airflow keeps it. Empty when `source` is `missing`. */
  definition(run: DagOrRun): Promise<{ definition: DagDefinition; source: DefinitionSource }>;
  /** The same for its file. Undefined when Airflow holds none. It fails where the viewer may not read code. */
  code(run: DagOrRun): Promise<DagCode | undefined>;
  params(dagId: string): Promise<Param[]>;

  /** The last made first. */
  runs(query: RunQuery): Promise<{ rows: CountedRun[]; next: string | null }>;
  /** The last due first, which a backfill makes differ from the order they were made in. */
  runsByDue(query: DueQuery): Promise<{ rows: Run[]; total: number }>;
  /** JSON text, or on Airflow 2 a pickle. Empty when the run has none. */
  conf(run: RunRef): Promise<Uint8Array>;

  /** The events that started a run, or those of its own that started others. It fails where the viewer may not read assets. */
  assetEvents(run: Run, which: "received" | "sent"): Promise<AssetEvent[]>;
  /** If an operator may have triggered a run, the `trigger_run_id` XComs of the runs that were under way then. */
  triggersAround(run: Run): Promise<XcomRow[]>;
  /** Current tries. Those of one task come by map index, its last iteration first; else in the order they started. */
  tasks(run: RunRef, query: TaskQuery): Promise<TaskState[]>;
  taskSummaries(run: RunRef): Promise<{ tasks: TaskSummary[]; tasksCut: boolean }>;
  /** Each state that a task's instances have in each of some runs. */
  states(dagId: string, runIds: string[], taskId: string): Promise<{ runId: string; state: string | null }[]>;
  /** Without `attemptId`, a task in a loop is taken at its last iteration. */
  tries(task: TaskRef, attemptId?: string): Promise<TaskTries>;
  renderedFields(task: RunRef & TaskState): Promise<StoredValue | undefined>;

  /** XComs across runs, from a place on, for as long as the time allows. */
  scan(scan: Scan): Promise<Scanned>;
  /** The run that a place is in, and the share of all runs that are newer. */
  reached(place: Place): Promise<Partial<Due> & { share: number }>;
  xcoms(query: XcomChoice): Promise<XcomRow[]>;
  /** Which tasks of a run pushed which keys. */
  keys(run: RunRef, only: { taskId?: string; key?: string }): Promise<{ taskId: string; key: string }[]>;
  xcom(id: string): Promise<XcomRow>;
  /** For rows that a lazy scan left pending. Those that are gone are left out. */
  described(ids: string[]): Promise<Described[]>;
  /** The serialized value, exactly: JSON text in UTF-8, or a pickle. It may stop once it has given `atMost` bytes. */
  value(id: string, atMost?: number): Chunks;
  /** The start of each of a run's values, but for those that `seen` marks. It adds its own marks. */
  unseenValues(run: RunRef, seen: Set<string>): AsyncIterable<RunValue>;
  /** How Airflow's API names an XCom of a task's current try, and the id that it has or would have. */
  writeTarget(wanted: TaskRef & Pick<XcomRow, "key" | "iteration">): Promise<WriteTarget>;

  fast: Partial<FastPaths>;
}

/** Without one of these a feature walks runs, or says that it needs the database. */
interface FastPaths {
  count(filter: XcomFilter): Promise<XcomCount>;
  /** Names that hold `typed` and have an XCom under the filter, those of the newest runs first. */
  names(query: NamesQuery): Promise<Suggestions>;
  sort(
    filter: XcomFilter,
    sort: StoredSort,
    from: SortedStart | undefined,
    limit: number,
  ): Promise<SortedFound[]>;
  /** DAGs whose latest file holds `xcom_pull` and one of these names, those with an earlier name first. */
  dagsPulling(names: string[], limit: number): Promise<string[]>;
  /** False if a value cannot show this text. */
  mayHold(row: XcomRow, text: string): Promise<boolean>;
  /** The conf and XComs of some runs of a DAG, in no order. It stops at `limit` XComs. */
  valuesOfRuns(query: ValuesQuery): Promise<RunsValues>;
  sameBytes(a: XcomRow, b: XcomRow): Promise<boolean>;
  estimateStorage(sampleRows: number): Promise<StorageReport>;
  countStorage(): AsyncIterable<CountStep>;
}

export interface About {
  major: 2 | 3;
  engine: Engine;
  hasLoops: boolean;
  /** `some` where an upgrade has left XComs whose earlier tries are not known. */
  earlierTries: "all" | "some" | "none";
}

/** Without a run, the DAG as it is now. */
export type DagOrRun = { dagId: string; runId?: string };

export interface AssetEvent {
  uri: string;
  timestamp: string;
  extra: Value;
  /** Null for one that came through the API or a watcher. */
  source: (RunRef & { taskId: string }) | null;
  started: RunRef[];
}

export const MAX_ASSET_EVENTS = 50;

export interface NamesQuery {
  filter: XcomFilter;
  field: NameField;
  typed: string;
  wanted: number;
  /** Looks at the newest runs only. */
  quick?: boolean;
}

export interface DagQuery {
  ids?: string[];
  has?: string;
  after?: string;
  /** Leaves out those whose file is gone. */
  current?: boolean;
  limit: number;
}

export interface RunQuery {
  dag?: NameFilter;
  runId?: string;
  state?: string;
  cursor?: string;
  limit: number;
  /** Counts each run's XComs up to this. */
  countUpTo?: number;
}

export type CountedRun = Run & { xcoms?: number };
export type Due = Pick<Run, "runAfter" | "runNumber">;

export interface DueQuery {
  dagId: string;
  runId?: string;
  state?: string;
  before?: Due;
  notBefore?: Due;
  except?: Due[];
  limit: number;
  /** Without it, `total` may stop at the limit. */
  counted?: boolean;
}

export interface TaskQuery {
  taskId?: string;
  /** Only without `taskId`. */
  state?: string;
  indexes?: [from: number, to: number];
  iteration?: number | null;
  limit: number;
}

export interface TaskTries
  extends Pick<LogAddress, "logicalDate" | "intervalStart" | "intervalEnd" | "loopPosition"> {
  task: TaskRef;
  /** Oldest first; empty when the task has never been tried. */
  tries: Try[];
  state: string | null;
  /** The earlier try that the attempt id names (Airflow 3.4). */
  namedTry?: number;
  region: RegionAddress | null;
  /** Of log files: the run's own first, then the newest, which workers write by. */
  templates: string[];
  madeByDagsTest: boolean;
}

export interface ValuesQuery {
  runs: Run[];
  filter: XcomFilter;
  limit: number;
  /** A larger value is left unread. */
  maxBytes: number;
}

export interface RunsValues {
  /** By run id. */
  confs: Map<string, Uint8Array>;
  xcoms: {
    runId: string;
    taskId: string;
    key: string;
    isOneOfSeveral: boolean;
    id(): string;
    bytes?: Uint8Array;
  }[];
}

interface RunValue {
  key: string;
  bytes: Uint8Array;
  /** Others of its task and key are too many to be read. */
  standsForOthers?: boolean;
}

/** A place between XComs, as JSON in the source's own spelling. It may come from a client. */
export type Place = unknown[];

export interface Start {
  place: Place;
  backward: boolean;
}

export interface Described {
  row: XcomRow;
  /** The stored value, when it is small enough to have been read whole. */
  whole?: Uint8Array;
}

export interface Found extends Due, Described {
  /** Just past it. */
  place: Place;
}

export interface Scan {
  filter: XcomFilter;
  /** The one DAG of the filter, to go by when its runs were due and not by when they were made. Only forward. */
  byDueOf?: string;
  /** Rows whose value cannot hold this text may be left out. */
  search?: string;
  /** And so may those that cannot meet these. */
  where?: Condition[];
  /** It may stop before a step that reads a whole table, so that the rows found until then can be shown. */
  promptly?: boolean;
  /** Where each value costs a call, rows may come `pending`, without theirs. */
  lazily?: boolean;
  from?: Start;
  limit: number;
  /** By `performance.now()`. The scan stops at the first batch that ends after it. */
  deadline: number;
  /** After this time, it stops as soon as it has any row. */
  deadlineWithRows?: number;
}

export interface Scanned {
  /** The newest run first; within a run by task, map index and key. */
  found: Found[];
  /** Absent when no row is left. */
  resume?: Place;
  /** Runs on the way whose XComs cannot be listed. A scan of one run, or by due time, fails instead. */
  unlisted?: RunRef[];
}

/** Type and value are known only after decoding. */
export type StoredSort = Sort & { column: Exclude<SortColumn, "type" | "value"> };
export type SortedFound = Found & { sortValue: string };
export type SortedStart = Start & { sortValue: string };

/** Each optional field narrows the XComs, and matches anything when left out. */
export interface XcomChoice {
  dagId: string;
  /** One run, or every run whose logical date, or due time if it has none, is at most `upTo`. */
  runs: { runId: string } | { upTo: string };
  taskIds?: string[];
  key?: string;
  mapIndexes?: number[];
  iteration?: number | null;
  pushedBy?: string;
  withEarlierTries?: boolean;
  /** `instance` is by task, iteration, index and key. `newest` is Airflow's: by logical date, then time pushed. */
  order?: "instance" | "index" | "newest";
  /** Passes over this many map indexes that have a value. */
  skip?: number;
  limit: number;
}

export interface WriteTarget {
  address: XcomAddress;
  run: StartedRun;
  id: string;
  /** Airflow has marked it as its run's result, which it does from 3.3 on. */
  isRunResult: boolean;
}

export const badCursor = () =>
  new AppError(
    "bad_cursor",
    "This cursor is damaged or belongs to another sort order. Remove it to start from the first page.",
    400,
    "cursor",
  );

export const badId = () =>
  new AppError("bad_id", "This is not the id of an XCom. The link may have been cut short.", 404);

export const xcomGone = () =>
  new AppError(
    "not_found",
    "This XCom no longer exists. Its task may have run again, or its run may have been deleted.",
    404,
  );

export const needsDatabase = (task: string, parameter?: string) =>
  new AppError("needs_database", `Airflow's API cannot ${task}. That needs --database-url.`, 501, parameter);

/** For when nothing of a DAG was found, to tell one that is empty from one that is unknown. */
export async function requireDag(source: Source, dagId: string): Promise<void> {
  if ((await source.dags({ ids: [dagId], limit: 1 })).length > 0) return;
  throw new AppError("no_such_dag", `There is no DAG ${dagId}. Ids are exact, and case matters.`, 404);
}
