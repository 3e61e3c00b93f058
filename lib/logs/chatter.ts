import type { LogLine } from "./models";

const RUNNER_FILES =
  /^(taskinstance|local_task_job(_runner)?|standard_task_runner|task_command|task_runner|supervisor|triggerer_job_runner)\.py\b/;
const RUNNER_LOGGERS = /^(task|supervisor|airflow\.(?!task(\.|$)|providers\.).*)$/;
const SHELL_PREAMBLE =
  /^(Tmp dir root location: |Running command: |Output:$|Command exited with return code 0$)/;
/** Airflow 3 prints these itself, so they arrive as if the task had. */
const PRINTED_BY_RUNNER =
  /^(Task instance (is )?in \w+ state| ?Previous state of the Task instance|Task operator:|Current task name:|Dag name:)/;

/** Whether Airflow wrote the record about running the task. A warning or an error always stands out. */
export function isChatter({ level, message }: LogLine, logger: string, file: string): boolean {
  if (level !== "info" && level !== "debug") return false;
  if (file.startsWith("subprocess.py") || logger.endsWith(".SubprocessHook")) {
    return SHELL_PREAMBLE.test(message);
  }
  // A task may use the runner's logger too.
  if (logger === "task" && file) return RUNNER_FILES.test(file);
  return RUNNER_FILES.test(file) || RUNNER_LOGGERS.test(logger) || PRINTED_BY_RUNNER.test(message);
}
