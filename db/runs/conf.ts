import { sql } from "drizzle-orm";
import { confTooLarge, MAX_CONF_BYTES, noSuchRun } from "@/lib/airflow/run";
import type { RunRef } from "@/lib/airflow/xcom";
import { bytes, integer, nullable, num } from "../fields";
import type { Db } from "../read";
import { dagRun } from "../schema/airflow";
import { isRun } from "./facts";

export async function selectConf(db: Db, ref: RunRef): Promise<Uint8Array> {
  const conf = db.values.bytes(dagRun.conf);
  const [run] = await db.select(
    {
      size: num(sql`length(${conf})`),
      conf: nullable(bytes(sql`substr(${conf}, 1, ${integer(MAX_CONF_BYTES)})`)),
    },
    sql`from ${dagRun} where ${isRun(ref)}`,
  );
  if (!run) throw noSuchRun(ref);
  if (run.size <= MAX_CONF_BYTES) return run.conf ?? new Uint8Array();
  throw confTooLarge();
}
