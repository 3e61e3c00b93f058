import { randomUUID } from "node:crypto";
import { dag, dagCode, logTemplate, serializedDag } from "@/db/schema/airflow";
import type { TriggerRequest } from "@/lib/airflow/control";
import { openingHistory } from "./history";
import { createRun } from "./runner/create-run";
import type { DagDefinition } from "./runner/definition";
import { DAGS, findDag, LOG_TEMPLATE } from "./runner/definition";
import { executeRun } from "./runner/execute-run";
import { type Stage, simulatedClock } from "./runner/stage";

async function registerDags({ db, clock }: Stage, dags: DagDefinition[]): Promise<void> {
  const now = clock.now();
  if (dags.length === DAGS.length) await db.insert(logTemplate).values({ filename: LOG_TEMPLATE });
  for (const { dagId, description, fileloc, timetableDescription, dagHash, document } of dags) {
    const flags = { isPaused: false, isStale: false, hasImportErrors: false };
    await db.insert(dag).values({ dagId, description, fileloc, timetableDescription, ...flags });
    const version = { id: randomUUID(), dagVersionId: randomUUID(), createdAt: now, lastUpdated: now };
    await db.insert(serializedDag).values({ dagId, dagHash, data: document, ...version });
  }
}

/** An example's file has not changed since any run of the demo. */
async function storeCode({ db }: Stage): Promise<void> {
  const versions = await db
    .select({ dagId: serializedDag.dagId, dagVersionId: serializedDag.dagVersionId })
    .from(serializedDag);
  const rows = versions.map((version) => {
    const { fileloc, source } = findDag(version.dagId);
    return { ...version, fileloc, sourceCode: source, lastUpdated: new Date(0).toISOString() };
  });
  await db.insert(dagCode).values(rows).onConflictDoNothing();
}

/**
 * Adds the examples that a demo lacks, which for a new one is all, by running each as if at its logical date.
 * One transaction holds it all, so a start that is killed halfway begins again.
 */
export async function seedDemo(
  stage: Stage,
  history: TriggerRequest[] = openingHistory(Date.now()),
): Promise<void> {
  const known = await stage.db.select({ dagId: dag.dagId }).from(dag);
  const lacking = DAGS.filter(({ dagId }) => !known.some((one) => one.dagId === dagId));

  await stage.db.transaction(async (db) => {
    await registerDags({ ...stage, db }, lacking);
    await storeCode({ ...stage, db });
    for (const request of history.filter(({ dagId }) => !known.some((one) => one.dagId === dagId))) {
      const past = {
        ...stage,
        db,
        clock: simulatedClock(Date.parse(request.logicalDate ?? stage.clock.now())),
      };
      await executeRun(past, await createRun(past, request));
    }
  });
}
