import { readDag } from "@/db/read";
import { taskLogFacts } from "@/db/runs/tries";
import { openLog } from "@/features/logs/open";
import type { LogQuery } from "@/features/logs/query";
import { runMasker } from "@/features/secrets/run-masker";
import { getConfig } from "@/lib/settings";
import { requireViewer } from "@/lib/viewer";

/** The log that a request names, with its masker unless revealed. The caller closes `bytes`. */
export async function openRequestedLog({ task, attemptId, tryNumber, reveal }: LogQuery) {
  const facts = await readDag(task.dagId, (db) => taskLogFacts(db, task, attemptId), { logsOf: task.dagId });
  const { everyDag } = await requireViewer().scope([]);
  const masker = reveal ? undefined : await runMasker(task);
  return {
    ...(await openLog(facts, { ...getConfig(), hideFolder: !everyDag }, tryNumber ?? facts.namedTry)),
    masker,
    region: facts.region,
  };
}
