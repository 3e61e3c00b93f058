import "server-only";
import { placedXcom } from "@/lib/airflow/arguments";
import type { DagCode, DagDefinition, DefinitionSource, TaskDefinition } from "@/lib/airflow/definition";
import { MAX_CODE_LENGTH } from "@/lib/airflow/definition";
import type { Reference } from "@/lib/airflow/models";
import type { TaskCode } from "@/lib/dag-file/file";
import { type DagFile, readDagFile } from "@/lib/dag-file/file";
import { referencesOfCall } from "@/lib/pull/references";
import { holdsComputed } from "@/lib/python/constants";
import type { DagOrRun, Source } from "@/lib/source";
import { pause } from "@/lib/work/pause";
import { unlessDenied } from "./unseen";

/** A DAG's definition, with what its file adds: the pulls inside functions, and all that Airflow's API leaves out. */
export interface KnownDag {
  dagId: string;
  definition: DagDefinition;
  source: DefinitionSource;
  code?: DagCode;
  file?: DagFile;
  /** Why there is no `file`. */
  codeUnseen?: string;
}

export async function dagFileOf(
  source: Source,
  run: DagOrRun,
): Promise<Pick<KnownDag, "code" | "file" | "codeUnseen">> {
  const { value: code, unseen } = await unlessDenied(source.code(run), "The DAG's code", "dag_code");
  if (!code) return { codeUnseen: unseen ?? "Airflow holds no code of this DAG." };
  if (code.text.length > MAX_CODE_LENGTH)
    return { codeUnseen: "The DAG's file is over 500 KB, and was not read." };
  return { code, file: await readDagFile(code.text) };
}

function withCode(
  task: TaskDefinition,
  code: TaskCode,
  dagId: string,
  lacksReferences: boolean,
): TaskDefinition {
  const pulls = code.pulls
    .filter(({ via }) => via === "code" || lacksReferences)
    .flatMap(({ call, unread, via, field, line }) =>
      referencesOfCall({ call, unread }, dagId, { via, field, ...(via === "code" && { line }) }),
    );
  const [only, another] = code.arguments?.expanded ?? [];
  const passed = (lacksReferences ? code.xcoms : []).map(
    ({ taskId, key, field, isExpanded }): Reference => ({
      taskId,
      key,
      via: isExpanded ? "expand" : "argument",
      field: isExpanded ? "expand" : field,
      elsewhere: false,
      ...(isExpanded && !another && placedXcom(only?.value) && { indexed: true }),
    }),
  );
  const references = new Map(
    [...task.references, ...passed, ...pulls].map((one) => [JSON.stringify(one), one]),
  );
  return { ...task, references: [...references.values()], arguments: task.arguments ?? code.arguments };
}

export async function knownDag(source: Source, run: DagOrRun): Promise<KnownDag> {
  const { dagId } = run;
  const [defined, read] = await Promise.all([source.definition(run), dagFileOf(source, run)]);
  const definition: DagDefinition = new Map();
  for (const [taskId, task] of defined.definition) {
    await pause();
    const code = read.file?.task(dagId, taskId);
    definition.set(
      taskId,
      code ? withCode(task, code, dagId, defined.source === "api" || task.truncated) : task,
    );
  }
  return { dagId, definition, source: defined.source, ...read };
}

/** Why a task may read XComs that are not among its references, if it may. */
export function unseenPulls(
  { dagId, definition, source, file, codeUnseen }: KnownDag,
  taskId: string,
): string | undefined {
  const [task, code] = [definition.get(taskId), file?.task(dagId, taskId)];
  if (!task) return "Airflow holds no definition of this task.";
  const isPython = /Python|^@task/.test(task.operator ?? "");
  if (!file) return isPython || source === "api" ? codeUnseen : undefined;
  if (code?.leaves)
    return `\`${taskId}\` hands its context to \`${code.leaves}\`, which is not in the DAG's file.`;
  if (code?.callable === null || (!code && isPython))
    return `The function of \`${taskId}\` was not found in the DAG's file.`;
  const { given = [], expanded = [] } = task.arguments ?? {};
  const lacksArguments =
    !code ||
    (isPython && !task.arguments) ||
    [...given, ...expanded].some(({ value }) => holdsComputed(value));
  return source === "api" && lacksArguments
    ? `Some arguments of \`${taskId}\` cannot be told from the DAG's file. They need --database-url.`
    : undefined;
}
