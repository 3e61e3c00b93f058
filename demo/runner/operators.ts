import { RETURN_KEY } from "@/lib/airflow/xcom";
import { isMapping, type Value } from "@/lib/values/tree";
import { dict, list, repr, str } from "../dags/python";
import type { BashTask, PythonTask, TaskContext } from "../dags/task";
import type { DagDefinition, TaskDefinition } from "./definition";
import type { TaskLog } from "./task-log";

const SHELL_LOGGER = "airflow.task.hooks.airflow.providers.standard.hooks.subprocess.SubprocessHook";

/** One try of one task instance. */
export interface Attempt {
  dag: DagDefinition;
  task: TaskDefinition;
  /** What a mapped task instance was expanded over. */
  item: Value;
  context: TaskContext;
  log: TaskLog;
  saveRenderedFields(fields: Value): Promise<void>;
}

const loggerOf = (task: TaskDefinition) => `airflow.task.operators.${task._task_module}.${task.task_type}`;

async function runBash({ context, log, saveRenderedFields }: Attempt, body: BashTask): Promise<Value> {
  const command = await body.bash(context);
  await saveRenderedFields(dict({ bash_command: command, env: null, cwd: null }));
  const output = command.split("; ").map((echo) => echo.slice("echo ".length));
  const started = `Running command: ${repr(list(["/usr/bin/bash", "-c", command]))}`;
  for (const line of [started, "Output:", ...output, "Command exited with return code 0"]) {
    log.info(SHELL_LOGGER, line);
  }
  return output.at(-1) ?? "";
}

/** The value that TaskFlow passes to the function, and how Airflow renders it. */
async function resolveInput({ dag, item, context }: Attempt, { input }: PythonTask) {
  if (!input) return { value: null, args: list([]), kwargs: dict({}) };
  if (input.expandAs) return { value: item, args: list([]), kwargs: dict({ [input.expandAs]: item }) };

  const { taskId, key } = input;
  if (dag.tasks.some((task) => task.task_id === taskId && task._is_mapped)) {
    const value = await context.pull({ taskIds: [taskId], key });
    return { value, args: "(LazyXComSequence(<unevaluated length>),)", kwargs: dict({}) };
  }
  const value = await context.pull({ taskIds: taskId, key, mapIndexes: null });
  return { value, args: list([value]), kwargs: dict({}) };
}

async function runPython(attempt: Attempt, body: PythonTask): Promise<Value> {
  const { value, args, kwargs } = await resolveInput(attempt, body);
  await attempt.saveRenderedFields(dict({ templates_dict: null, op_args: args, op_kwargs: kwargs }));
  const result = (await body.run(attempt.context, value)) ?? null;
  const done = body.quiet ? "Done. Returned value not shown" : `Done. Returned value was: ${str(result)}`;
  attempt.log.info(loggerOf(attempt.task), done);
  return result;
}

/** Runs the task and pushes its result. Resolves to the downstream tasks that a branch did not choose. */
export async function runOperator(attempt: Attempt): Promise<string[]> {
  const { task, context, log } = attempt;
  const result = await ("bash" in task.body ? runBash(attempt, task.body) : runPython(attempt, task.body));

  if (task._can_skip_downstream) {
    log.info(loggerOf(task), `Branch into ${str(result)}`);
    await context.push("skipmixin_key", dict({ followed: list([result]) }));
    return (task.downstream_task_ids ?? []).filter((id) => id !== result);
  }
  if (result === null || task.do_xcom_push === false) return [];

  log.info("task", "Pushing xcom");
  if (task.multiple_outputs && isMapping(result)) {
    for (const [index, key] of result.keys.entries())
      await context.push(str(key), result.items[index] ?? null);
  }
  await context.push(RETURN_KEY, result);
  return [];
}
