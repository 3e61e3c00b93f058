import type { XcomRow } from "@/lib/airflow/models";
import { RETURN_KEY } from "@/lib/airflow/xcom";
import { asList } from "@/lib/pull/search";
import type { PullLookup, XcomQuery } from "@/lib/pull/types";
import { remembered } from "@/lib/remembered";
import type { Source, XcomChoice } from "@/lib/source";
import type { Caller, StoredXcom } from "./answer";
import { MAX_LOOKED_UP } from "./answer";

const MAX_RUNS_WITH_ID = 5000;

/** What a task can read. Answers are remembered, so one look-up serves one request. */
export function pullLookup(
  source: Source,
  caller: Caller,
  until?: string,
  lateKeys: string[] = [],
): PullLookup<StoredXcom> {
  const late = [RETURN_KEY, ...lateKeys];
  // A try starts with no XComs and pushes its result last, so no call of its own ever sees that.
  const isOwnResult = (row: XcomRow) =>
    late.includes(row.key) &&
    (["dagId", "runId", "taskId", "mapIndex", "iteration"] as const).every(
      (part) => row[part] === caller[part],
    );
  const readable = async (choice: XcomChoice) =>
    (
      await source.xcoms({
        ...choice,
        pushedBy: until,
        limit: choice.limit + (choice.key === undefined ? late.length : 1),
      })
    )
      .filter((row) => !isOwnResult(row))
      .slice(0, choice.limit);

  async function xcoms({ limit, taskIds, ...choice }: XcomQuery): Promise<XcomRow[]> {
    if (limit) return readable({ ...choice, taskIds, limit, order: "newest" });
    // A list is sorted by task and index afterwards, so it is cut in that order, and for each task apart.
    const order = !taskIds && choice.mapIndexes ? "instance" : "index";
    const rows = [];
    for (const taskId of new Set(taskIds ?? [undefined]))
      rows.push(...(await readable({ ...choice, taskIds: asList(taskId), order, limit: MAX_LOOKED_UP })));
    return rows;
  }

  return {
    runsWithId: remembered(async (runId: string) => {
      const { rows } = await source.runs({ runId, limit: MAX_RUNS_WITH_ID });
      return rows.map(({ dagId, logicalDate, runAfter }) => ({
        dagId,
        runId,
        date: logicalDate ?? runAfter,
      }));
    }),
    xcoms: remembered(async (query: XcomQuery) =>
      (await xcoms(query)).map((row) => ({ ...row, isNone: row.type === "NoneType" })),
    ),
  };
}
