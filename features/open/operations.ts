import "server-only";
import { z } from "zod";
import { MAX_ADDRESS_LENGTH, readAirflowAddress } from "@/lib/airflow/address";
import { AppError } from "@/lib/errors";
import { addressParams, dagHref } from "@/lib/links";
import { operation } from "@/lib/operations/operation";
import type { Source } from "@/lib/source";
import { parseTypedTime } from "@/lib/time";
import { withParams } from "@/lib/url";

const NOT_UNDERSTOOD =
  "That address is not understood. Paste Airflow's address of a DAG, a run, a task or a log, such as https://airflow.example.com/dags/orders/runs/….";

async function runAt(source: Source, dagId: string, typed: string): Promise<string> {
  const { start, end } = parseTypedTime(typed.replace(/^([\d-]{10})\+/, "$1T"));
  const [run] = (
    await source.runsByDue({ dagId, before: { runAfter: end, runNumber: Number.MAX_SAFE_INTEGER }, limit: 1 })
  ).rows;
  if (run && run.runAfter >= start) return run.runId;
  throw new AppError("no_such_run", `${dagId} has no run with the logical date ${start}.`, 404);
}

export const openAddress = operation({
  route: "GET /api/open",
  internal: true,
  summary: "The place that an address of Airflow names, and its page here",
  needs: "runs",
  input: z.object({ url: z.string().max(MAX_ADDRESS_LENGTH) }),
  output: z.object({ dagId: z.string(), runId: z.string().optional(), href: z.string() }),
  async run({ source }, { url }) {
    const place = readAirflowAddress(url);
    if (!place) throw new AppError("bad_parameter", NOT_UNDERSTOOD, 400, "url");
    const { dagId, taskId, logicalDate, isLog, tryNumber } = place;
    const runId = logicalDate ? await runAt(source, dagId, logicalDate) : place.runId;
    if (!runId)
      return { dagId, href: taskId ? withParams("/", { dag: dagId, task: taskId }) : dagHref(dagId) };
    const log = taskId && isLog ? { tab: "log", try: tryNumber } : {};
    return { dagId, runId, href: withParams("/run", { ...addressParams({ ...place, runId }), ...log }) };
  },
});
