import { eq, sql } from "drizzle-orm";
import type { Param } from "@/lib/airflow/definition";
import { checked } from "@/lib/errors";
import type { DagOrRun, Source } from "@/lib/source";
import { allOf, bytes, nullable, text } from "../fields";
import type { Db, Reader } from "../read";
import { triesOfRun } from "../runs/facts";
import { serializedDag as stored } from "../schema/airflow";
import { tries } from "../schema/relations";
import type { StoredDag } from "./document";
import { readParams, readSerializedDag } from "./document";
import { readDefinition } from "./tasks";

/** The DAG versions of a run's tasks, that of the last to start first. Clearing a task can move it to a newer one. */
export async function versionsThatRan(db: Db, { dagId, runId }: DagOrRun): Promise<string[]> {
  if (!db.layout.versionedDags || runId === undefined) return [];
  const started = sql`max(${tries.startDate})`;
  const rows = await db.select(
    { id: nullable(text(tries.dagVersionId)) },
    sql`${triesOfRun(db, { dagId, runId })} group by ${tries.dagVersionId} order by ${started} is null, ${started} desc`,
  );
  return rows.flatMap(({ id }) => id ?? []);
}

/** The latest definition, or on Airflow 3 that of the version named. Undefined when Airflow holds none. */
async function storedDag(
  db: Db,
  dagId: string,
  dagVersionId?: string | null,
): Promise<StoredDag | undefined> {
  const ofDag = eq(stored.dagId, dagId);
  // The id is chosen first, because MySQL runs out of memory sorting rows that carry large JSON.
  const chosen = db.layout.versionedDags
    ? sql`${stored.id} = (select ${stored.id} from ${stored}
          where ${allOf(ofDag, !!dagVersionId && eq(stored.dagVersionId, dagVersionId))}
          order by ${stored.createdAt} desc limit 1)`
    : ofDag;
  const [row] = await db.select(
    {
      data: nullable(bytes(db.dialect.values.json.bytes(stored.data))),
      compressed: nullable(bytes(stored.dataCompressed)),
    },
    sql`from ${stored} where ${chosen}`,
  );
  return row;
}

export async function runDefinition(reader: Reader, run: DagOrRun): ReturnType<Source["definition"]> {
  const { row, source } = await reader.read([run.dagId], async (db) => {
    const versions = await versionsThatRan(db, run);
    const ran = versions[0] === undefined ? undefined : await storedDag(db, run.dagId, versions[0]);
    const source = !ran ? "latest" : versions.length > 1 ? "mixed" : "ran";
    return { row: ran ?? (await storedDag(db, run.dagId)), source } as const;
  });
  // A damaged definition costs the edges, not the page.
  const definition = row && checked(() => readDefinition(run.dagId, readSerializedDag(row))).value;
  return definition ? { definition, source } : { definition: new Map(), source: "missing" };
}

export async function dagParams(reader: Reader, dagId: string): Promise<Param[]> {
  const row = await reader.read([dagId], (db) => storedDag(db, dagId));
  return row ? readParams(readSerializedDag(row)) : [];
}
