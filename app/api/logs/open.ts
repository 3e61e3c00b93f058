import { runMasker } from "@/db/queries/run-masker";
import { taskLogFacts } from "@/db/queries/task-log-facts";
import { readDag } from "@/db/read";
import { requireViewer } from "@/lib/auth/viewer";
import { getConfig } from "@/lib/config";
import { openLog } from "@/lib/logs/open";
import type { LogQuery } from "@/lib/logs/query";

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
