import { between, eq, gte, isNotNull, isNull, sql } from "drizzle-orm";
import { TRIGGER_KEY } from "@/lib/airflow/internal-keys";
import type { Run, XcomRow } from "@/lib/airflow/models";
import type { AssetEvent } from "@/lib/source";
import { MAX_ASSET_EVENTS } from "@/lib/source";
import { decodeValue } from "@/lib/values/decode";
import {
  allOf,
  anyOf,
  bytes,
  integer,
  integerList,
  nullable,
  num,
  text,
  time,
  timeParameter,
} from "../fields";
import type { Db } from "../read";
import { dagRun } from "../schema/airflow";
import * as assets from "../schema/assets";
import { isRun } from "./facts";
import { xcomsOfRuns } from "./xcoms";

/** No index leads from a run to those that it started, so only this many runs beside it are looked at. */
const NEARBY_RUNS = 20_000;
const MAX_RUNS_UNDER_WAY = 200;
const MAX_TRIGGERS = 500;
const MAX_EXTRA_BYTES = 16 * 1024;

export async function selectAssetEvents(db: Db, run: Run, which: "received" | "sent"): Promise<AssetEvent[]> {
  const { asset, event, link } = db.layout.name === "2.x" ? assets.datasets : assets;
  const pk = integer(run.runNumber);
  const chosen =
    which === "received"
      ? eq(link.runPk, pk)
      : allOf(
          between(link.runPk, pk, integer(run.runNumber + NEARBY_RUNS)),
          eq(event.dagId, run.dagId),
          eq(event.runId, run.runId),
        );
  const rows = await db.select(
    {
      uri: text(asset.uri),
      timestamp: time(event.timestamp),
      extra: bytes(sql`substr(${db.dialect.values.json.bytes(event.extra)}, 1, ${integer(MAX_EXTRA_BYTES)})`),
      dagId: nullable(text(event.dagId)),
      runId: text(event.runId),
      taskId: text(event.taskId),
      startedDag: text(dagRun.dagId),
      startedRun: text(dagRun.runId),
    },
    sql`from ${link} join ${event} on ${eq(event.id, link.eventId)} join ${asset} on ${eq(asset.id, event.assetId)}
      join ${dagRun} on ${eq(dagRun.id, link.runPk)} where ${chosen} order by ${event.id} limit ${integer(MAX_ASSET_EVENTS)}`,
  );
  return rows.map(({ uri, timestamp, extra, dagId, runId, taskId, startedDag, startedRun }) => ({
    uri,
    timestamp,
    extra: decodeValue({ bytes: extra, tail: extra.length < MAX_EXTRA_BYTES ? undefined : new Uint8Array() }),
    source: dagId === null ? null : { dagId, runId, taskId },
    started: [{ dagId: startedDag, runId: startedRun }],
  }));
}

export async function selectTriggersAround(db: Db, run: Run): Promise<XcomRow[]> {
  const byOperator =
    db.layout.name === "2.x" ? eq(dagRun.runType, "manual") : sql`${db.layout.run.triggeredBy} = 'OPERATOR'`;
  const [own] = await db.select(
    { queuedAt: nullable(time(dagRun.queuedAt)) },
    sql`from ${dagRun} where ${allOf(isRun(run), byOperator)}`,
  );
  if (!own) return [];
  // Clearing a run queues it again, and a logical date may lie ahead, so it was made no earlier than the first of these.
  const [made = ""] = [own.queuedAt ?? run.runAfter, run.runAfter].sort();
  const underWay = await db.select(
    { pk: num(dagRun.id) },
    sql`from ${dagRun} where ${allOf(
      between(dagRun.id, integer(run.runNumber - NEARBY_RUNS), integer(run.runNumber - 1)),
      isNotNull(dagRun.startDate),
      anyOf(isNull(dagRun.endDate), gte(dagRun.endDate, timeParameter(made))),
    )} order by ${dagRun.id} desc limit ${integer(MAX_RUNS_UNDER_WAY)}`,
  );
  if (underWay.length === 0) return [];
  return xcomsOfRuns(db, sql`${dagRun.id} in (${integerList(underWay.map(({ pk }) => pk))})`, {
    key: TRIGGER_KEY,
    order: "newest",
    limit: MAX_TRIGGERS,
  });
}
