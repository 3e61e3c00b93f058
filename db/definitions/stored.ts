import { eq, sql } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import type { DagDefinition, Param } from "@/lib/airflow/definition";
import { attempt } from "@/lib/errors";
import type { DagOrRun, Source } from "@/lib/source";
import { pause } from "@/lib/work/pause";
import { allOf, bytes, nullable, num, text } from "../fields";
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

interface Parsed {
  definition: DagDefinition;
  params: Param[];
}

/** By a document's hash and the time it was written. The run page asks again every second. */
const parsed = new LRUCache<string, Promise<Parsed>>({ max: 200, maxSize: 32 * 2 ** 20 });

async function parse(dagId: string, document: StoredDag): Promise<Parsed> {
  await pause();
  const dag = readSerializedDag(document);
  return { definition: await readDefinition(dagId, dag), params: readParams(dag) };
}

/** The latest definition, or on Airflow 3 that of the version named. Undefined when Airflow holds none. */
async function storedDag(
  db: Db,
  dagId: string,
  dagVersionId?: string,
): Promise<(() => Promise<Parsed>) | undefined> {
  const ofDag = eq(stored.dagId, dagId);
  // The id is chosen first, because MySQL runs out of memory sorting rows that carry large JSON.
  const chosen = db.layout.versionedDags
    ? sql`${stored.id} = (select ${stored.id} from ${stored} where ${allOf(ofDag, !!dagVersionId && eq(stored.dagVersionId, dagVersionId))}
        order by ${stored.createdAt} desc limit 1)`
    : ofDag;
  const size = sql`coalesce(${db.dialect.values.json.storedSize(stored.data)}, length(${stored.dataCompressed}))`;
  const marks = { hash: text(stored.dagHash), written: text(stored.lastUpdated), size: num(size) };
  const [mark] = await db.select(marks, sql`from ${stored} where ${chosen}`);
  if (!mark) return undefined;
  const name = JSON.stringify([dagId, mark]);
  const known = parsed.get(name);
  if (known) return () => known;
  const [document] = await db.select(
    {
      data: nullable(bytes(db.dialect.values.json.bytes(stored.data))),
      compressed: nullable(bytes(stored.dataCompressed)),
    },
    sql`from ${stored} where ${chosen}`,
  );
  // It is parsed once the connection has been given back.
  return (
    document &&
    (() => {
      const result = parsed.get(name) ?? parse(dagId, document);
      parsed.set(name, result, { size: document.data?.length ?? 20 * mark.size + 1 });
      return result;
    })
  );
}

export async function runDefinition(reader: Reader, run: DagOrRun): ReturnType<Source["definition"]> {
  const { open, source } = await reader.read([run.dagId], async (db) => {
    const versions = await versionsThatRan(db, run);
    const ran = versions[0] === undefined ? undefined : await storedDag(db, run.dagId, versions[0]);
    const source = !ran ? "latest" : versions.length > 1 ? "mixed" : "ran";
    return { open: ran ?? (await storedDag(db, run.dagId)), source } as const;
  });
  // A damaged definition costs the edges, not the page.
  const read = open && (await attempt(open));
  return read?.ok
    ? { definition: read.value.definition, source }
    : { definition: new Map(), source: "missing" };
}

export async function dagParams(reader: Reader, dagId: string): Promise<Param[]> {
  const open = await reader.read([dagId], (db) => storedDag(db, dagId));
  return (await open?.())?.params ?? [];
}
