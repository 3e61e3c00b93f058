import { runSmallValues } from "@/db/queries/run-small-values";
import { taskLogFacts } from "@/db/queries/task-log-facts";
import { read } from "@/db/read";
import { getConfig } from "@/lib/config";
import { maskerFor } from "@/lib/logs/mask";
import { openLog } from "@/lib/logs/open";
import type { LogQuery } from "@/lib/logs/query";

/** The log that a request names, with its mask unless revealed. The caller closes `bytes`. */
export async function openRequestedLog({ task, attemptId, tryNumber, reveal }: LogQuery) {
  const config = getConfig();
  const { facts, xcoms } = await read(
    async (db) => ({
      facts: await taskLogFacts(db, task, attemptId),
      xcoms: reveal ? [] : await runSmallValues(db, task),
    }),
    { logsOf: task.dagId },
  );
  const mask = reveal ? undefined : maskerFor(xcoms, config.sensitiveNames).line;
  return { ...(await openLog(facts, config, tryNumber ?? facts.namedTry)), mask, region: facts.region };
}
