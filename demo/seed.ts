import { randomUUID } from "node:crypto";
import { dag, logTemplate, serializedDag } from "@/db/schema/airflow";
import type { TriggerRequest } from "@/lib/airflow/control";
import { openingHistory } from "./history";
import { createRun } from "./runner/create-run";
import { DAGS, LOG_TEMPLATE } from "./runner/definition";
import { executeRun } from "./runner/execute-run";
import { type Stage, simulatedClock } from "./runner/stage";

async function registerDags({ db, clock }: Stage): Promise<void> {
  const now = clock.now();
  await db.insert(logTemplate).values({ filename: LOG_TEMPLATE });
  for (const { dagId, description, fileloc, timetableDescription, dagHash, document } of DAGS) {
    const flags = { isPaused: false, isStale: false, hasImportErrors: false };
    await db.insert(dag).values({ dagId, description, fileloc, timetableDescription, ...flags });
    const version = { id: randomUUID(), dagVersionId: randomUUID(), createdAt: now, lastUpdated: now };
    await db.insert(serializedDag).values({ dagId, dagHash, data: document, ...version });
  }
}

/**
 * Fills an empty demo by running the examples, each as if at its logical date.
 * One transaction holds it all, so a start that is killed halfway begins again from nothing.
 */
export async function seedDemo(
  stage: Stage,
  history: TriggerRequest[] = openingHistory(Date.now()),
): Promise<void> {
  if ((await stage.db.$count(dag)) > 0) return;
  await stage.db.transaction(async (db) => {
    await registerDags({ ...stage, db });
    for (const request of history) {
      const past = {
        ...stage,
        db,
        clock: simulatedClock(Date.parse(request.logicalDate ?? stage.clock.now())),
      };
      await executeRun(past, await createRun(past, request));
    }
  });
}
