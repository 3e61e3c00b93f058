import type { XcomFilter } from "@/lib/airflow/filter";
import { exactly, NO_FILTER } from "@/lib/airflow/filter";
import type { Run } from "@/lib/airflow/models";
import { UNMAPPED } from "@/lib/airflow/xcom";
import { CONF } from "@/lib/columns";
import { INLINE_PICKLE_BYTES, shownValue } from "@/lib/decoding/summary";
import type { Context } from "@/lib/operations/operation";
import { Masker } from "@/lib/secrets/masker";
import type { Due, RunsValues, Source } from "@/lib/source";
import { requireDag } from "@/lib/source";
import { isPickle } from "@/lib/values/decode";
import type { Value } from "@/lib/values/tree";
import { pause } from "@/lib/work/pause";
import { MAX_BYTES, MAX_VALUE_BYTES, MAX_XCOMS, MAX_XCOMS_PER_RUN } from "./limits";
import { walkValues } from "./walk-values";

/** What one task pushed under one key in one run, or the run's conf. */
export interface Pushed {
  taskId: string | null;
  key: string;
  /** Masked. Several for a mapped task or a loop. Undefined for one that was not read. */
  values: (Value | undefined)[];
  isSeveral: boolean;
  /** Of the first. */
  id?(): string;
}

export interface RunValues {
  run: Run;
  /** By `xcomName`. */
  pushed: Map<string, Pushed>;
  /** It has more XComs than were read, so those of its mapped tasks are incomplete. */
  isCut: boolean;
  xcoms: number;
  bytes: number;
}

export const xcomName = ({ taskId, key }: Pick<Pushed, "taskId" | "key">) => `${taskId ?? ""} ${key}`;

/** In one statement, or in one turn of calls. Between two, other requests get their turn. */
const AT_ONCE = { runs: 40, runsByCalls: 4, xcoms: 4000 };
const OWN: XcomFilter = { ...NO_FILTER, hideInternal: true };

/** Reads runs' values, a few runs at a time. One serves one request. */
export class ValueReader {
  private size: number;
  private readonly masker: Masker;

  /** With `taskIds`, only the XComs of those tasks. */
  constructor(
    private readonly context: Context,
    private readonly taskIds: string[] = [],
  ) {
    this.size = context.source.fast.valuesOfRuns ? AT_ONCE.runs : AT_ONCE.runsByCalls;
    this.masker = new Masker(context.settings.sensitiveNames);
  }

  async *batches(runs: Run[]): AsyncGenerator<RunValues[]> {
    for (let done = 0; done < runs.length;) {
      const batch = runs.slice(done, done + this.size);
      const limit = (batch.length > 1 ? AT_ONCE.xcoms : MAX_XCOMS_PER_RUN) + 1;
      const found = await this.fetch(batch, OWN, limit);
      const isCut = found.xcoms.length >= limit;
      if (isCut && batch.length > 1) {
        this.size = Math.ceil(batch.length / 4);
        continue;
      }
      if (isCut) {
        const unmapped = await this.fetch(batch, { ...OWN, map: [{ from: UNMAPPED, to: UNMAPPED }] }, limit);
        found.xcoms = [
          ...unmapped.xcoms.filter((xcom) => !xcom.isOneOfSeveral),
          ...found.xcoms.filter((xcom) => xcom.isOneOfSeveral),
        ];
      }
      done += batch.length;
      yield await this.decode(batch, found, isCut);
    }
  }

  private fetch(runs: Run[], filter: XcomFilter, limit: number): Promise<RunsValues> {
    const { source } = this.context;
    const query = {
      runs,
      filter: { ...filter, task: exactly(...this.taskIds) },
      limit,
      maxBytes: MAX_VALUE_BYTES,
    };
    return source.fast.valuesOfRuns?.(query) ?? walkValues(source, query);
  }

  private shown(bytes: Uint8Array | undefined, key: string): Value | undefined {
    return !bytes || (isPickle(bytes) && bytes.length > INLINE_PICKLE_BYTES)
      ? undefined
      : shownValue(bytes, key, this.masker);
  }

  private async decode(runs: Run[], { confs, xcoms }: RunsValues, isCut: boolean): Promise<RunValues[]> {
    const byId = new Map<string, RunValues>();
    for (const run of runs) {
      const conf: Pushed = {
        ...CONF,
        values: [this.shown(confs.get(run.runId), "") ?? null],
        isSeveral: false,
      };
      byId.set(run.runId, { run, pushed: new Map([[xcomName(CONF), conf]]), isCut, xcoms: 0, bytes: 0 });
    }
    for (const xcom of xcoms) {
      const [own, name, { taskId, key, id, bytes }] = [byId.get(xcom.runId), xcomName(xcom), xcom];
      if (!own) continue;
      const pushed = own.pushed.get(name) ?? { taskId, key, id, values: [], isSeveral: xcom.isOneOfSeveral };
      own.pushed.set(name, pushed);
      pushed.values.push(this.shown(bytes, key));
      own.xcoms++;
      own.bytes += bytes?.length ?? 0;
      await pause(this.context.signal);
    }
    return [...byId.values()];
  }
}

export async function runsOfDag(source: Source, dagId: string, limit: number, before?: Due): Promise<Run[]> {
  const { rows } = await source.runsByDue({ dagId, before, limit });
  if (rows.length === 0 && !before) await requireDag(source, dagId);
  return rows;
}

export interface RunWindow {
  /** The last due first. */
  runs: RunValues[];
  /** The share that has been read of all that will be. */
  progress: number;
  /** It stopped short of the runs asked for, as they hold too much. */
  isFull: boolean;
}

/** Grows by a few runs at each step, newest first. */
export async function* growingWindow(
  context: Context,
  wanted: Run[],
  taskIds?: string[],
): AsyncGenerator<RunWindow> {
  const runs: RunValues[] = [];
  if (wanted.length === 0) yield { runs, progress: 1, isFull: false };
  for await (const batch of new ValueReader(context, taskIds).batches(wanted)) {
    runs.push(...batch);
    const total = (part: "xcoms" | "bytes") => runs.reduce((sum, run) => sum + run[part], 0);
    const isFull = runs.length < wanted.length && (total("xcoms") > MAX_XCOMS || total("bytes") > MAX_BYTES);
    yield { runs, progress: isFull ? 1 : runs.length / wanted.length, isFull };
    if (isFull) return;
  }
}

/** As far as it has grown by the deadline. */
export async function readRuns(
  context: Context,
  wanted: Run[],
  { deadline = Infinity, taskIds }: { deadline?: number; taskIds?: string[] } = {},
): Promise<RunWindow> {
  let window: RunWindow = { runs: [], progress: 1, isFull: false };
  for await (window of growingWindow(context, wanted, taskIds)) if (performance.now() > deadline) break;
  return window;
}
