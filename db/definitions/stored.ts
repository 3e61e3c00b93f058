import { sql } from "drizzle-orm";
import type { DefinitionSource } from "@/features/run/types";
import type { RunRef } from "@/lib/airflow/xcom";
import { isAppError } from "@/lib/errors";
import { nullable, text } from "../fields";
import { serializedDag } from "../queries/serialized-dag";
import { type Db, readDag } from "../read";
import { triesOfRun } from "../runs/facts";
import { tries } from "../schema/relations";
import { readSerializedDag } from "./document";
import { type DagDefinition, readDefinition } from "./tasks";

export interface RunDefinition {
  /** Empty when the source is `missing`. */
  definition: DagDefinition;
  source: DefinitionSource;
}

/** The DAG versions of a run's tasks, that of the last to start first. Clearing a task can move it to a newer one. */
async function versionsThatRan(db: Db, run: RunRef): Promise<string[]> {
  if (!db.layout.versionedDags) return [];
  const started = sql`max(${tries.startDate})`;
  const rows = await db.select(
    { id: nullable(text(tries.dagVersionId)) },
    sql`${triesOfRun(db, run)} group by ${tries.dagVersionId} order by ${started} is null, ${started} desc`,
  );
  return rows.flatMap(({ id }) => id ?? []);
}

export async function runDefinition(run: RunRef): Promise<RunDefinition> {
  const versions = await readDag(run.dagId, (db) => versionsThatRan(db, run));
  const ran = versions[0] === undefined ? undefined : await serializedDag(run.dagId, versions[0]);
  const stored = ran ?? (await serializedDag(run.dagId));
  try {
    const source = !ran ? "latest" : versions.length > 1 ? "mixed" : "ran";
    if (stored) return { definition: readDefinition(run.dagId, readSerializedDag(stored)), source };
  } catch (error) {
    // A damaged definition costs the edges, not the page.
    if (!isAppError(error)) throw error;
  }
  return { definition: new Map(), source: "missing" };
}
