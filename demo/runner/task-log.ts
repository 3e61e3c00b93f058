import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { TaskRef } from "@/lib/airflow/xcom";
import { renderLogPath } from "@/lib/logs/template";
import { PythonError } from "../dags/python";
import type { DagDefinition } from "./definition";
import { LOG_TEMPLATE } from "./definition";
import type { Stage } from "./stage";

const NOT_IN_TEMPLATE = {
  logicalDate: null,
  intervalStart: null,
  intervalEnd: null,
  attemptId: null,
  loopPosition: "",
};

export interface TaskLog {
  info(logger: string, event: string): void;
  failure(error: unknown): void;
}

/** The one frame that the demo can vouch for: the line of the Python file that would raise. */
function framesOf({ source, fileloc }: DagDefinition, { raisedAt }: PythonError) {
  const lines = source.split("\n");
  const index = raisedAt ? lines.findIndex((line) => line.includes(raisedAt)) : -1;
  const name = [
    ...lines
      .slice(0, index + 1)
      .join("\n")
      .matchAll(/def (\w+)/g),
  ].at(-1)?.[1];
  return name ? [{ filename: fileloc, lineno: index + 1, name }] : [];
}

/** Starts one try's log: JSON lines, where and as Airflow 3.1 writes them. */
export function openTaskLog(stage: Stage, dag: DagDefinition, task: TaskRef, tryNumber: number): TaskLog {
  const path = renderLogPath(LOG_TEMPLATE, { ...task, tryNumber, ...NOT_IN_TEMPLATE });
  if (!path) throw new Error("The recorded log template cannot be rendered.");
  const file = join(stage.logsDir, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, "");
  const append = (record: object) => {
    const timestamp = stage.clock.now().replace("Z", "000Z");
    appendFileSync(file, `${JSON.stringify({ timestamp, ...record })}\n`);
  };

  return {
    info: (logger, event) => append({ level: "info", event, logger }),
    failure(cause) {
      const error =
        cause instanceof PythonError ? cause : new PythonError("RuntimeError", (cause as Error).message);
      const detail = {
        ...{
          exc_type: error.type,
          exc_value: error.message,
          exc_notes: [],
          syntax_error: null,
          is_cause: false,
        },
        ...{ frames: framesOf(dag, error), is_group: false, exceptions: [] },
      };
      append({ level: "error", event: "Task failed with exception", logger: "task", error_detail: [detail] });
    },
  };
}
