import pLimit from "p-limit";
import { upstreamOf } from "@/lib/airflow/definition";
import { isInternalKey } from "@/lib/airflow/internal-keys";
import type { TaskState, XcomRow } from "@/lib/airflow/models";
import type { PullCall } from "@/lib/airflow/pull-call";
import type { RunRef } from "@/lib/airflow/xcom";
import { RETURN_KEY, UNMAPPED } from "@/lib/airflow/xcom";
import type { Context } from "@/lib/operations/operation";
import { resolvePull } from "@/lib/pull/pull";
import { rememberedFor } from "@/lib/remembered";
import type { Source } from "@/lib/source";
import { decodeValue } from "@/lib/values/decode";
import type { Value } from "@/lib/values/tree";
import { sequence } from "@/lib/values/tree";
import { MAX_LOOKED_UP } from "../pull/answer";
import { pullLookup } from "../pull/lookup";
import { pulledItems, xcomsOf } from "../pull/returned";
import { versionFor } from "../pull/version";
import { expandedItem, inputChoice } from "../run/inputs";
import type { KnownDag } from "../run/known-dag";
import { unlessDenied } from "../run/unseen";
import { maskedValue } from "../value/masked-value";

const MAX_VALUES = 1000;

/** One input, as an instance got it. */
export interface Received {
  taskId: string;
  key: string;
  /** None where there is no such XCom. Undefined where it could not be read. */
  value: Value | undefined;
  rows: XcomRow[];
  /** Where the value is in the one row. */
  path: string;
}

/** What one task instance received, going by the XComs that are stored now. */
export class Reception {
  /** Every row that has been read. */
  readonly rows: XcomRow[] = [];

  constructor(
    private readonly context: Context,
    readonly dag: KnownDag,
    readonly task: RunRef & TaskState,
    /** `limit` is in bytes, for all the values together. */
    private readonly reading: { limit: number; reveal?: boolean },
  ) {}

  private read(row: XcomRow): Promise<Value | undefined> {
    return rememberedFor(this, row.id, async () => {
      const limit = this.reading.limit - this.rows.reduce((sum, { bytes }) => sum + bytes, 0);
      if (row.bytes > limit) return undefined;
      this.rows.push(row);
      return (await unlessDenied(maskedValue(this.context, row, { ...this.reading, limit }))).value;
    });
  }

  private async listOf(rows: XcomRow[]): Promise<Value | undefined> {
    const values =
      rows.length > MAX_VALUES ? [undefined] : await pLimit(4).map(rows, (row) => this.read(row));
    return values.every((value) => value !== undefined) ? sequence("list", values) : undefined;
  }

  /** As a TaskFlow argument: a mapped task's values come as a list. */
  async argument(from: { taskId: string; key: string; call?: PullCall }): Promise<Received> {
    const { source } = this.context;
    const choice = inputChoice(this.dag.definition, this.task, from);
    const rows = await source.xcoms({ ...choice, limit: MAX_VALUES + 1 });
    const first = rows[0] ?? (await source.tasks(this.task, { taskId: from.taskId, limit: 1 }))[0];
    const isList =
      rows.length > 1 || (choice.mapIndexes?.length !== 1 && (first?.mapIndex ?? UNMAPPED) !== UNMAPPED);
    const value = isList ? await this.listOf(rows) : rows[0] ? await this.read(rows[0]) : null;
    return { taskId: from.taskId, key: from.key, value, rows, path: "" };
  }

  /** An instance's item of the XCom that the task is mapped over. */
  async item(
    { taskId, key }: { taskId: string; key: string },
    mapIndex = this.task.mapIndex,
  ): Promise<Received> {
    const whole = await rememberedFor(this, ["whole", taskId, key], () => this.argument({ taskId, key }));
    if (mapIndex === UNMAPPED) return whole;
    const item = expandedItem(whole.value, mapIndex);
    const own = whole.rows[0]?.mapIndex === UNMAPPED ? undefined : whole.rows.slice(mapIndex, mapIndex + 1);
    return { ...whole, value: item?.value, rows: own ?? whole.rows, path: own ? "" : (item?.path ?? "") };
  }

  /** What a call returned while the task ran. `fallback` stands where it gave its default. */
  async pull(call: PullCall, fallback: Value = null): Promise<Pick<Received, "value" | "rows">> {
    const { context, task, dag } = this;
    const result = await resolvePull({
      version: (await rememberedFor(context, "version", () => versionFor(context))).number,
      caller: task,
      args: call,
      lookup: pullLookup(context.source, task, task.endDate ?? undefined),
      loopOf: (taskId) => dag.definition.get(taskId)?.loop,
    });
    const [items, rows] = [pulledItems(result), xcomsOf(result)];
    if (result.shape === "error" || rows.length >= MAX_LOOKED_UP) return { value: undefined, rows };
    const values = await pLimit(4).map(items, async (item) =>
      item.from === "xcom" ? this.read(item.xcom) : item.from === "default" ? fallback : null,
    );
    if (!values.every((value) => value !== undefined)) return { value: undefined, rows };
    return { value: result.shape === "list" ? sequence("list", values) : values[0], rows };
  }

  /** The tasks upstream with each key that they pushed, for a task whose pulls are not all known. */
  async upstreamKeys(limit: number, onlyNearest = false): Promise<{ taskId: string; key: string }[]> {
    const upstream = upstreamOf(this.dag.definition, this.task.taskId, onlyNearest);
    const pushed = upstream.length > 0 ? await this.context.source.keys(this.task, {}) : [];
    return upstream
      .slice(0, limit)
      .flatMap((taskId) => {
        const keys = pushed
          .filter((one) => one.taskId === taskId && !isInternalKey(one.key))
          .map(({ key }) => key);
        return [...new Set([RETURN_KEY, ...keys])].map((key) => ({ taskId, key }));
      })
      .slice(0, limit);
  }
}

/** As Airflow stored them when the task started. Not masked. */
export async function renderedOf(source: Source, task: RunRef & TaskState): Promise<Value | undefined> {
  const stored = await source.renderedFields(task);
  return stored && !stored.tail ? decodeValue(stored) : undefined;
}
