import { eq, sql } from "drizzle-orm";
import { runDefinition } from "@/db/definitions/stored";
import { allOf, integer, nullable, num, text } from "@/db/fields";
import { readDag } from "@/db/read";
import { isRun, noSuchRun, triesOfRun } from "@/db/runs/facts";
import { findInstance, instancesOf } from "@/db/runs/instances";
import { xcomsIn, xcomsOfRun } from "@/db/runs/xcoms";
import { dagRun } from "@/db/schema/airflow";
import { xcomV2 } from "@/db/schema/airflow34";
import { tries } from "@/db/schema/relations";
import { fromEachSource } from "@/db/xcoms/conditions";
import { exactly, NO_FILTER } from "@/lib/airflow/filter";
import { taskLabel } from "@/lib/airflow/run";
import { RETURN_KEY, UNMAPPED } from "@/lib/airflow/xcom";
import { AppError } from "@/lib/errors";
import { asList } from "@/lib/pull/search";
import { remembered } from "@/lib/remembered";
import { matchingRows } from "../grid/matching";
import type { TaskAddress } from "../run/request";
import { maskedValue } from "../value/masked-value";
import { type Caller, MAX_LOOKED_UP, type PullFacts } from "./answer";
import { loggedResult } from "./logged-result";
import { pullLookup } from "./lookup";

const MAX_NAMES = 5000;
const ELSEWHERE_BUDGET_MS = 500;

const runExists = async (run: Pick<Caller, "dagId" | "runId">) =>
  (
    await readDag(run.dagId, (db) =>
      db.select({ id: num(dagRun.id) }, sql`from ${dagRun} where ${isRun(run)}`),
    )
  ).length > 0;

export async function findCaller(address: TaskAddress): Promise<Caller> {
  const { dagId, runId, taskId, mapIndex = UNMAPPED, iteration = null } = address;
  const instance = await readDag(dagId, (db) => findInstance(db, address));
  if (instance) return { dagId, runId, ...instance };
  if (!(await runExists(address))) throw noSuchRun(address);
  const message = `Run ${runId} of ${dagId} has no task ${taskLabel({ taskId, mapIndex, iteration })}. Choose one on the run's page.`;
  throw new AppError("no_such_task", message, 404);
}

/** For one request. */
export function pullFacts(caller: Caller): PullFacts {
  const runOf = remembered(async (dagId: string, runId: string) => {
    const run = { dagId, runId };
    if (!(await runExists(run))) return undefined;
    const { definition } = await runDefinition(run);
    const inRun = await readDag(dagId, (db) =>
      db.select(
        { id: text(tries.taskId) },
        sql`${triesOfRun(db, run)} group by ${tries.taskId} limit ${integer(MAX_NAMES)}`,
      ),
    );
    return { definition, taskIds: [...new Set([...inRun.map(({ id }) => id), ...definition.keys()])].sort() };
  });
  return {
    lookup: remembered((until?: string, lateKeys?: string[]) => pullLookup(caller, until, lateKeys)),
    value: maskedValue,
    loggedResult,

    async ownResult() {
      const { dagId, taskId, mapIndex, iteration } = caller;
      const own = { taskIds: [taskId], mapIndexes: [mapIndex], iteration, key: RETURN_KEY };
      const [row] = await readDag(dagId, (db) => xcomsOfRun(db, caller, own, 1));
      return row && maskedValue(row);
    },

    run: ({ dagId, runId }) => runOf(dagId, runId),

    instances: (run, taskId, { mapIndex, iteration }) =>
      readDag(run.dagId, (db) =>
        instancesOf(
          db,
          { ...run, taskId, iteration },
          MAX_LOOKED_UP,
          mapIndex !== undefined && eq(tries.mapIndex, integer(mapIndex)),
        ),
      ),

    pushes: (run, { taskId, key }) =>
      readDag(run.dagId, (db) => {
        const pairs = fromEachSource(
          db,
          (source) => sql`select distinct ${source.taskId} as task_id, ${source.key} as xcom_key
            ${xcomsIn(db, source, isRun(run), { taskIds: asList(taskId), key })} limit ${integer(MAX_NAMES)}`,
        );
        return db.select(
          { taskId: text(sql`task_id`), key: text(sql`xcom_key`) },
          sql`from ${pairs} pairs order by task_id, xcom_key`,
        );
      }),

    earlierTry: (run, { taskId, mapIndex, iteration }, key) =>
      readDag(run.dagId, async (db) => {
        const choice = { taskIds: [taskId], mapIndexes: [mapIndex], iteration, key };
        const pushed = fromEachSource(
          db,
          (source) =>
            sql`select ${source.earlierTry} as earlier ${xcomsIn(db, { ...source, ofCurrentTry: allOf() }, isRun(run), choice)}`,
        );
        const [last] = await db.select(
          { number: nullable(num(sql`max(earlier)`)) },
          sql`from ${pushed} pushed`,
        );
        return (
          last?.number ??
          (db.layout.xcomSources.every((source) => source.value === xcomV2.value) ? "none" : "unknown")
        );
      }),

    async newest({ dagId, taskId, key }) {
      const only = (name?: string) => exactly(...(asList(name) ?? []));
      const filter = { ...NO_FILTER, dag: only(dagId), task: only(taskId), key: only(key) };
      const { found } = await matchingRows({
        filter,
        limit: 1,
        deadline: performance.now() + ELSEWHERE_BUDGET_MS,
      });
      return found[0]?.row;
    },
  };
}
