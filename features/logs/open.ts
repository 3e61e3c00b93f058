import { join } from "node:path";
import type { AirflowControl, LogBytes } from "@/lib/airflow/control";
import type { TaskRef } from "@/lib/airflow/xcom";
import { AppError, attempt } from "@/lib/errors";
import { DEFAULT_TEMPLATE, renderLogPath } from "@/lib/logs/template";
import type { Context } from "@/lib/operations/operation";
import type { Problem } from "@/lib/problem";
import type { Settings } from "@/lib/settings";
import type { TaskTries } from "@/lib/source";
import { memoryBytes } from "./bytes";
import { openFolderLog } from "./folder";
import type { LogPage } from "./models";

export interface OpenLog extends Pick<LogPage, "try" | "tries" | "live" | "source" | "missing"> {
  bytes: LogBytes;
}

type Sources = Pick<Settings, "logsDir" | "airflowUrl"> & {
  airflow?: Pick<AirflowControl, "log">;
  /** Paths are given below the log folder, whose own place is not for this viewer. */
  hideFolder?: boolean;
  signal?: AbortSignal;
};

const ENDED = ["success", "failed", "skipped", "upstream_failed", "removed"];
const WRITING = ["running", "deferred", "restarting"];
const NOT_RUN = ["skipped", "upstream_failed", "removed"];

/** Every read of a log starts here, so this is where the permission for logs is required. */
export async function openTaskLog(context: Context, task: TaskRef, attemptId?: string, tryNumber?: number) {
  const { source, viewer, settings, airflow, signal } = context;
  if (!(await viewer.mayReadLogs(task.dagId))) {
    const message = `Airflow does not let you read the logs of ${task.dagId}. That needs read on the DAG and on Task Logs.`;
    throw new AppError("logs_forbidden", message, 403);
  }
  const facts = await source.tries(task, attemptId);
  const hideFolder = !(await viewer.scope([])).everyDag;
  return {
    ...(await openLog(facts, { ...settings, airflow, hideFolder, signal }, tryNumber ?? facts.namedTry)),
    region: facts.region,
  };
}

/** The try that is asked for, else the latest that has begun. The caller closes `bytes`. */
export async function openLog(facts: TaskTries, sources: Sources, tryNumber?: number): Promise<OpenLog> {
  const latest = facts.tries.at(-1)?.number ?? 0;
  if (tryNumber !== undefined && !facts.tries.some(({ number }) => number === tryNumber)) {
    const known = latest === 0 ? "It has not been tried yet" : `Its latest is try ${latest}`;
    throw new AppError("no_such_try", `${facts.task.taskId} has no try ${tryNumber}. ${known}.`, 404);
  }
  const log = await openTry(facts, sources, tryNumber ?? latest);
  const waiting = ![...ENDED, ...WRITING].includes(facts.state ?? "");
  if (tryNumber !== undefined || !log.missing || !waiting || latest < 2) return log;
  return { ...(await openTry(facts, sources, latest - 1)), live: true };
}

async function openTry(
  facts: TaskTries,
  { logsDir, airflow, airflowUrl = "", hideFolder, signal }: Sources,
  tryNumber: number,
): Promise<OpenLog> {
  const { task, region } = facts;
  const tries = facts.tries.map(({ number, state }) => ({ number, state }));
  const live = tryNumber === (tries.at(-1)?.number ?? 0) && !ENDED.includes(facts.state ?? "");
  const about = { try: tryNumber, tries, live, missing: null };
  const looked: string[] = [];

  if (tryNumber > 0 && logsDir) {
    const attemptId = facts.tries.find(({ number }) => number === tryNumber)?.attemptId ?? null;
    const address = { ...facts, ...task, tryNumber, attemptId };
    const templates = [...facts.templates, DEFAULT_TEMPLATE];
    for (const path of new Set(
      templates.flatMap((template) => [
        renderLogPath(template, address),
        renderLogPath(template, address, "T"),
      ]),
    )) {
      if (path === undefined) {
        looked.push("The run's log_filename_template uses more Jinja than is read here.");
        continue;
      }
      const location = hideFolder ? path : join(logsDir, path);
      const found = await attempt(() => openFolderLog(logsDir, path));
      if (found.ok && found.value) {
        return {
          ...about,
          bytes: found.value.bytes,
          source: { kind: "folder", location, note: found.value.note },
        };
      }
      looked.push(found.ok ? `There is no file ${location}.` : found.error.message);
    }
  }
  const fetchLog = airflow?.log;
  if (tryNumber > 0 && fetchLog) {
    const found = await attempt(() => fetchLog({ task, tryNumber, region, live }, signal));
    if (found.ok && found.value.bytes.size > 0) {
      const source = { kind: "api", location: airflowUrl, note: found.value.sources.join(" ") } as const;
      return { ...about, bytes: found.value.bytes, source };
    }
    if (found.ok) await found.value.bytes.close();
    looked.push(
      found.ok ? ["Airflow's API has none.", ...found.value.sources].join("\n") : found.error.message,
    );
  }
  if (tryNumber > 0 && !logsDir)
    looked.push("To read log files, name Airflow's base_log_folder with --logs-dir.");
  if (tryNumber > 0 && !fetchLog)
    looked.push("To read remote logs, name Airflow's address with --airflow-url.");

  const { code, message } = whyMissing(facts, tryNumber);
  const missing = { code, message: [message, ...looked].join("\n") };
  return { ...about, bytes: memoryBytes(Buffer.of()), source: null, missing };
}

function whyMissing({ madeByDagsTest, state, tries }: TaskTries, tryNumber: number): Problem {
  if (madeByDagsTest) {
    const message =
      "This run was made by `airflow dags test`. Such runs print to the console and write no log file.";
    return { code: "dags_test", message };
  }
  const current = tryNumber === (tries.at(-1)?.number ?? 0);
  if (current && NOT_RUN.includes(state ?? "")) {
    return { code: "not_run", message: `The task did not run, so it has no log. Its state is ${state}.` };
  }
  if (current && !ENDED.includes(state ?? "")) {
    return { code: "not_started", message: "The task has not written a log yet." };
  }
  if (tryNumber > 0) return { code: "log_missing", message: `The log of try ${tryNumber} was not found.` };
  return { code: "not_run", message: `The task was set to ${state} without running, so it has no log.` };
}
