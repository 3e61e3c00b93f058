import "server-only";
import { namedDags } from "@/lib/airflow/filter";
import type { Source } from "@/lib/source";
import type { Viewer } from "@/lib/viewer";
import { includes, OPERATOR } from "@/lib/viewer";
import { aboutDatabase, databaseStatus, inferredVersion } from "./about";
import { selectDags } from "./dags";
import { selectCode, selectDagsPulling } from "./definitions/code";
import { dagParams, runDefinition } from "./definitions/stored";
import type { Db } from "./read";
import { type Database, Reader } from "./read";
import { selectConf } from "./runs/conf";
import { selectStates, selectTasks } from "./runs/instances";
import { reachedAt, selectRuns, selectRunsByDue } from "./runs/list";
import { selectAssetEvents, selectTriggersAround } from "./runs/related";
import { storedRenderedFields } from "./runs/rendered-fields";
import { taskSummaries } from "./runs/summaries";
import { selectTaskTries } from "./runs/tries";
import { unseenValues } from "./runs/value-groups";
import { valuesOfRuns } from "./runs/values";
import { writeTarget } from "./runs/write-target";
import { selectKeys, selectXcoms } from "./runs/xcoms";
import { scanOrSweep } from "./search/scan-or-sweep";
import { countStorage } from "./storage/count";
import { estimateStorage } from "./storage/estimate";
import { readRow, sameBytes } from "./xcoms/at-position";
import { countOrRecall } from "./xcoms/count";
import { mayHoldAt } from "./xcoms/may-hold";
import { decodeXcomId, edgeAt } from "./xcoms/position";
import { rowsOf } from "./xcoms/rows";
import { sortedRows } from "./xcoms/sorted";
import { findNames } from "./xcoms/suggest";
import { streamValue } from "./xcoms/value";

export function sqlSource(database: Database, viewer: Viewer, signal?: AbortSignal): Source {
  const reader = new Reader(database, viewer, signal);
  const inDag = <T>({ dagId }: { dagId: string }, work: (db: Db) => Promise<T>) => reader.read([dagId], work);
  return {
    name: "Database",
    rights: "the database user's",
    about: () => aboutDatabase(reader),
    version: () => inferredVersion(reader),
    status: (showPlaces) => databaseStatus(reader, showPlaces),
    unrestricted: () => sqlSource(database, OPERATOR, signal),

    dags: (query) =>
      reader.readListing(
        (db) => selectDags(db, query),
        (dags) => dags,
      ),
    definition: (run) => runDefinition(reader, run),
    code: (run) => inDag(run, (db) => selectCode(db, run)),
    params: (dagId) => dagParams(reader, dagId),

    runs: (query) =>
      reader.readListing(
        (db) => selectRuns(db, query),
        ({ rows }) => rows,
      ),
    runsByDue: (query) => inDag(query, (db) => selectRunsByDue(db, query)),
    conf: (run) => inDag(run, (db) => selectConf(db, run)),

    assetEvents: (run, which) => inDag(run, (db) => selectAssetEvents(db, run, which)),
    triggersAround: (run) =>
      reader.readListing(
        (db) => selectTriggersAround(db, run),
        (rows) => rows,
      ),
    tasks: (run, query) => inDag(run, (db) => selectTasks(db, run, query)),
    taskSummaries: (run) => inDag(run, (db) => taskSummaries(db, run)),
    states: (dagId, runIds, taskId) => inDag({ dagId }, (db) => selectStates(db, dagId, runIds, taskId)),
    tries: (task, attemptId) => inDag(task, (db) => selectTaskTries(db, task, attemptId)),
    renderedFields: (task) => inDag(task, (db) => storedRenderedFields(db, task)),

    scan: (scan) => scanOrSweep(reader, scan),
    reached: (place) => reader.read([], (db) => reachedAt(db, edgeAt(place))),
    xcoms: (choice) => inDag(choice, (db) => selectXcoms(db, choice)),
    keys: (run, only) => inDag(run, (db) => selectKeys(db, run, only)),
    xcom: async (id) => (await readRow(reader, id)).row,
    described: (ids) => Promise.all(ids.map((id) => readRow(reader, id))),
    value: (id, atMost) => streamValue(reader, id, atMost),
    unseenValues: (run, seen) => unseenValues(reader, run, seen),
    writeTarget: (wanted) => inDag(wanted, (db) => writeTarget(db, wanted)),

    fast: {
      count: (filter) => countOrRecall(reader, filter),
      names(query) {
        const { filter, field } = query;
        const find = (db: Db) => findNames(db, query);
        if (field !== "dag") return reader.read(namedDags(filter) ?? "all", find);
        return reader.readListing(find, ({ names }) => names.map((dagId) => ({ dagId })));
      },
      sort: (...query) => reader.readListing((db) => sortedRows(db, ...query), rowsOf),
      async dagsPulling(names, limit) {
        const found = await new Reader(database, OPERATOR, signal).read("all", (db) =>
          selectDagsPulling(db, names, limit),
        );
        const { dags } = await viewer.scope(found);
        return found.filter((dagId) => includes(dags, dagId));
      },
      mayHold: ({ id, dagId }, text) =>
        reader.readSlowly([dagId], (db) => mayHoldAt(db, decodeXcomId(id), text)),
      valuesOfRuns: (query) =>
        reader.read(query.runs.map(({ dagId }) => dagId).slice(0, 1), (db) => valuesOfRuns(db, query)),
      sameBytes: (a, b) => reader.read([a.dagId, b.dagId], (db) => sameBytes(db, a, b)),
      estimateStorage: (sampleRows) => estimateStorage(reader, sampleRows),
      countStorage: () => countStorage(reader),
    },
  };
}
