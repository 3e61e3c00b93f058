import { eq, sql } from "drizzle-orm";
import type { DagCode } from "@/lib/airflow/definition";
import { MAX_CODE_LENGTH } from "@/lib/airflow/definition";
import type { DagOrRun } from "@/lib/source";
import { allOf, anyOf, commaList, integer, text, time } from "../fields";
import type { Db } from "../read";
import { dag, dagCode } from "../schema/airflow";
import { versionsThatRan } from "./stored";
export async function selectCode(db: Db, run: DagOrRun): Promise<DagCode | undefined> {
  const { versionedDags } = db.layout;
  const [version] = await versionsThatRan(db, run);
  const chosen = versionedDags
    ? sql`${dagCode.dagVersionId} = (select ${dagCode.dagVersionId} from ${dagCode}
        where ${version ? eq(dagCode.dagVersionId, version) : eq(dagCode.dagId, run.dagId)} order by ${dagCode.lastUpdated} desc limit 1)`
    : sql`${dagCode.fileloc} = (select ${dag.fileloc} from ${dag} where ${eq(dag.dagId, run.dagId)})`;
  const [code] = await db.select(
    {
      text: text(sql`substr(${dagCode.sourceCode}, 1, ${integer(MAX_CODE_LENGTH + 1)})`),
      storedAt: time(dagCode.lastUpdated),
    },
    sql`from ${dagCode} where ${chosen}`,
  );
  return code && { ...code, version };
}

export async function selectDagsPulling(db: Db, names: string[], limit: number): Promise<string[]> {
  const has = (name: string) => db.dialect.nameHas(dagCode.sourceCode, name);
  const latest = db.layout.versionedDags
    ? sql`${eq(dagCode.dagId, dag.dagId)} and (${dagCode.dagId}, ${dagCode.lastUpdated}) in (select dag_id, max(last_updated) from ${dagCode} group by dag_id)`
    : sql`${eq(dagCode.fileloc, dag.fileloc)}`;
  const rows = await db.select(
    { dagId: text(dag.dagId) },
    sql`from ${dag}, ${dagCode} where ${allOf(latest, sql`not (${db.layout.dagIsStale})`, has("xcom_pull"), anyOf(...names.map(has)))}
      order by ${commaList(names.map((name) => sql`${has(name)} desc`))}, ${dag.dagId} limit ${integer(limit)}`,
  );
  return rows.map(({ dagId }) => dagId);
}
