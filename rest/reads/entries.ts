/** XComs as Airflow lists them: without their values, and always of one run, as a list of all takes a scan. */

import { z } from "zod";
import type { RegionAddress } from "@/lib/airflow/links";
import { regionQuery } from "@/lib/airflow/links";
import type { RunRef, TaskRef } from "@/lib/airflow/xcom";
import { UNMAPPED } from "@/lib/airflow/xcom";
import { AppError } from "@/lib/errors";
import { badId } from "@/lib/source";
import { fromToken, toToken } from "@/lib/text/token";
import { isOwnFailure } from "../http";
import type { Listing, Page } from "./calls";
import { type Calls, entry, instant, isAddressable, NO_ITEMS, PAGE_SIZE } from "./calls";
import { regionFields, regionOf, tasksPath } from "./instances";
import { firstItems, itemsIn } from "./walk";

/** What names an XCom. It stays the same when the value is pushed again. */
export interface Address extends TaskRef {
  key: string;
  region: RegionAddress | null;
}

export interface Entry extends Address {
  timestamp: string;
  logicalDate: string | null;
}

export const NEEDS_XCOMS = "Reading XComs needs read on the DAG and on XComs.";

const name = z.string().max(1024);
const addressTuple = z
  .tuple([name, name, name, z.int32(), name, z.guid().optional(), z.int32().optional()])
  .transform(
    ([dagId, runId, taskId, mapIndex, key, id, index = UNMAPPED]): Address => ({
      dagId,
      runId,
      taskId,
      mapIndex,
      key,
      region: id ? { id, index } : null,
    }),
  );

export const encodeId = ({ dagId, runId, taskId, mapIndex, key, region }: Address) =>
  toToken([dagId, runId, taskId, mapIndex, key, ...(region ? [region.id, region.index] : [])]);

export function decodeId(id: string): Address {
  const address = fromToken(addressTuple, id);
  if (!address || ![address.dagId, address.runId, address.taskId].every(isAddressable)) throw badId();
  return address;
}

/** Airflow 2 does not say which run an XCom is of. */
export const entryIn = ({ dagId, runId }: RunRef) =>
  entry({
    ...regionFields,
    task_id: z.string(),
    map_index: z.number(),
    key: z.string(),
    timestamp: instant,
    logical_date: instant.nullish(),
    execution_date: instant.nullish(),
  }).transform(
    (given): Entry => ({
      dagId,
      runId,
      taskId: given.task_id,
      mapIndex: given.map_index,
      key: given.key,
      region: regionOf(given),
      timestamp: given.timestamp,
      logicalDate: given.logical_date ?? given.execution_date ?? null,
    }),
  );

export type Only = Partial<Pick<Address, "taskId" | "key" | "mapIndex" | "region">>;

function unlistable({ dagId, runId }: RunRef): AppError {
  const message = `Airflow's API fails to list the XComs of run ${runId} of ${dagId}. Airflow 2 does so when it cannot load one of the values. Its server log has the cause, and --database-url reads them.`;
  return new AppError("run_unlistable", message, 502);
}

/** By task, map index and key. */
export function entryListing(
  calls: Calls,
  run: RunRef,
  { taskId, key, mapIndex, region }: Only = {},
): Listing<Entry> {
  const model = entryIn(run);
  async function page(offset: number, limit: number): Promise<Page<Entry>> {
    const exists = isAddressable(run.runId) && isAddressable(taskId ?? "any");
    if (!exists || !(await calls.mayRead("xcoms", run.dagId))) return NO_ITEMS;
    const query = {
      xcom_key: key,
      ...(region ? regionQuery(region) : { map_index: mapIndex }),
      order_by: (await calls.since("3.4")) ? ["task_id", "region_index", "key", "region_id"] : undefined,
      offset,
      limit,
    };
    const path = [...tasksPath(run), taskId ?? "~", "xcomEntries"];
    const listed = calls.page("xcom_entries", model, { path, query, needs: NEEDS_XCOMS });
    return (
      (await listed.catch((error) => Promise.reject(isOwnFailure(error) ? unlistable(run) : error))) ??
      NO_ITEMS
    );
  }
  return { page, nameOf: encodeId };
}

export async function findEntry(calls: Calls, address: Address): Promise<Entry | undefined> {
  const id = encodeId(address);
  for await (const { item, name } of itemsIn(entryListing(calls, address, address)))
    if (name === id) return item;
}

const SAMPLED_INDEXES = [UNMAPPED, 0, 1, 2];

/** All of a run's XComs if it has at most `limit`. Else those that are unmapped or at the first map indexes. */
export async function entriesOrSample(calls: Calls, run: RunRef, only: Only, limit: number) {
  const list = entryListing(calls, run, only);
  const first = await list.page(0, PAGE_SIZE);
  if (first.total <= limit)
    return { entries: (await firstItems(list, limit, first)).items, left: "none" } as const;
  const pages = await Promise.all(
    SAMPLED_INDEXES.map((mapIndex) => firstItems(entryListing(calls, run, { ...only, mapIndex }), limit)),
  );
  const left = pages.some(({ total }) => total > limit) ? "unsampled" : "later indexes";
  return { entries: pages.flatMap(({ items }) => items), left } as const;
}
