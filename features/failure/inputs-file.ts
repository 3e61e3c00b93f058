import "server-only";
import pLimit from "p-limit";
import type { Run, TaskState, XcomRow } from "@/lib/airflow/models";
import { taskLabel } from "@/lib/airflow/run";
import type { RunRef } from "@/lib/airflow/xcom";
import { canonical } from "@/lib/diff/canonical";
import { AppError } from "@/lib/errors";
import type { Context } from "@/lib/operations/operation";
import { MASK } from "@/lib/secrets/mask";
import { maskXcom } from "@/lib/secrets/tree";
import type { Source } from "@/lib/source";
import { megabytes } from "@/lib/text/format";
import { decodeValue } from "@/lib/values/decode";
import { quote } from "@/lib/values/display";
import { pythonLiteral } from "@/lib/values/python";
import type { Value } from "@/lib/values/tree";
import { ELLIPSIS, field, isMapping, mapping, typeName } from "@/lib/values/tree";
import { includes } from "@/lib/viewer";
import { knownDag, unseenPulls } from "../run/known-dag";
import { runMasker } from "../secrets/run-masker";
import type { Given } from "./arguments";
import { argumentsGiven } from "./arguments";
import { Reception, renderedOf } from "./reception";
import { contextExpressions, pullName, standInClass } from "./stand-ins";

const MAX_BYTES = 8_000_000;
const MAX_GUESSED_PULLS = 50;
const MODULES = ["datetime", "decimal", "types", "uuid", "zoneinfo", "numpy", "pandas", "pendulum"];

/** A line break in a name would end the comment. */
const comment = (text: string) => `# ${text.replace(/[\p{Cc}\u2028\u2029]/gu, " ").replaceAll("`", "")}`;
const indented = (code: string) => code.replaceAll("\n", "\n    ");
const dictOf = (entries: string[]) =>
  entries.length > 0 ? `{\n${entries.map((entry) => `    ${entry}\n`).join("")}}` : "{}";

async function knownPulls(reception: Reception): Promise<{ name: Value; value: Value | undefined }[]> {
  const { dag, task } = reception;
  const inCode = (dag.definition.get(task.taskId)?.references ?? []).filter(({ via }) => via === "code");
  const mayPullOthers = inCode.some(({ call }) => !call) || unseenPulls(dag, task.taskId);
  const guessed = mayPullOthers ? await reception.upstreamKeys(MAX_GUESSED_PULLS) : [];
  const calls = [
    ...inCode.flatMap(({ call }) => call ?? []),
    ...guessed.map(({ taskId, key }) => ({ taskIds: taskId, key })),
  ];
  const distinct = new Map(calls.map((call) => [canonical(pullName(call, dag.dagId)), call]));
  return pLimit(1).map([...distinct.values()], async (call) => ({
    name: pullName(call, dag.dagId),
    value: (await reception.pull(call, ELLIPSIS)).value,
  }));
}

async function confAndParams(source: Source, run: RunRef): Promise<{ conf: Value; params: Value }> {
  const [bytes, defined] = await Promise.all([source.conf(run), source.params(run.dagId)]);
  const given = bytes.length > 0 ? decodeValue({ bytes }) : null;
  const conf = isMapping(given) ? given : mapping([], []);
  const defaults = defined.filter(
    ({ name, value }) => field(conf, name) === undefined && typeName(value) !== "arg_not_set",
  );
  return {
    conf,
    params: mapping(
      [...defaults.map(({ name }) => name), ...conf.keys],
      [...defaults.map(({ value }) => value), ...conf.items],
    ),
  };
}

function cautions({ dag, task, rows }: Reception): string[] {
  const named = (some: XcomRow[]) =>
    [...new Set(some.map(({ taskId, key }) => `${taskId} (${key})`))].join(", ");
  const later = named(rows.filter(({ timestamp }) => timestamp > (task.endDate ?? timestamp)));
  const asText = named(rows.filter((row) => row.asText));
  return [
    ...(later ? [`Pushed or edited after the task ended, so it may have got something else: ${later}.`] : []),
    ...(asText ? [`Airflow 2's API may have turned a part into text: ${asText}.`] : []),
    ...new Set([unseenPulls(dag, task.taskId), dag.codeUnseen].flatMap((why) => why ?? [])),
  ];
}

/** A Python file with what a task instance received. */
export async function inputsFile(
  context: Context,
  run: Run,
  task: RunRef & TaskState,
  reveal: boolean,
): Promise<string> {
  const { source, viewer } = context;
  if (!includes((await viewer.scope([run.dagId])).xcoms, run.dagId))
    throw new AppError(
      "forbidden",
      "A task's inputs are XComs, and Airflow does not let you read those of this DAG.",
      403,
    );
  const [dag, masker, tries, { conf, params }, rendered] = await Promise.all([
    knownDag(source, run),
    reveal ? undefined : runMasker(context, run),
    source.tries(task, task.attemptId ?? undefined),
    confAndParams(source, run),
    renderedOf(source, task),
  ]);
  const reception = new Reception(context, dag, task, { limit: MAX_BYTES, reveal });
  const [given, pulls] = [await argumentsGiven(reception, rendered), await knownPulls(reception)];
  const callable = dag.file?.task(run.dagId, task.taskId)?.callable;

  const literal = (value: Value, name = "") => pythonLiteral(masker ? maskXcom(value, name, masker) : value);
  const entry = (label: string, { name, value, isRendered }: Partial<Given>) => {
    if (value === undefined)
      return `${label}NotImplemented,  # Not known, or past ${megabytes(MAX_BYTES)} of values`;
    return `${label}${indented(literal(value, name))},${isRendered ? "  # As Airflow rendered it, which may have changed its types" : ""}`;
  };
  const parameters = callable?.parameters ?? [];
  const takesAll = parameters.some(({ stars }) => stars === "**");
  const fromContext = Object.entries(contextExpressions(run, tries)).filter(
    ([name]) =>
      !given.some((one) => one.name === name) && (takesAll || parameters.some((one) => one.name === name)),
  );
  const uses = (name: string) => fromContext.some(([one]) => one === name);
  const unnamed = given.filter(({ name }) => !name);
  const kwargs = [
    ...given.flatMap((one) => (one.name ? entry(`${quote(one.name)}: `, one) : [])),
    ...fromContext.map(([name, code]) => `${quote(name)}: ${code},`),
  ];
  const answers = pulls.map(({ name, value }) => entry(`${pythonLiteral(name)}: `, { value }));
  const body = [
    `# By task_ids, key, dag_id and map_indexes. Three dots stand for the call's own default.\nPULLS = ${dictOf(answers)}\n`,
    standInClass(task),
    ...(uses("dag_run") ? [`conf = ${literal(conf)}`] : []),
    ...(uses("params") ? [`params = ${literal(params)}`] : []),
    ...(unnamed.length > 0
      ? [
          `# The names of these are not known, so they go by place.\nargs = [${dictOf(unnamed.map((one) => entry("", one))).slice(1, -1)}]`,
        ]
      : []),
    `kwargs = ${dictOf(kwargs)}`,
  ].join("\n\n");

  const code = body.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|#.*/g, "");
  const imports = MODULES.filter((name) => new RegExp(`\\b${name}\\.`).test(code)).map(
    (name) => `import ${name}`,
  );
  const isTaskFlow = /^@task|Decorated/.test(dag.definition.get(task.taskId)?.operator ?? "");
  const call = `${callable?.name ?? "function"}${isTaskFlow ? ".function" : ""}(${unnamed.length > 0 ? "*args, " : ""}**kwargs)`;
  const head = [
    `What ${taskLabel(task)} of ${run.dagId} received in run ${run.runId}.`,
    `To repeat it, import its function and call: ${call}`,
    ...(body.includes(MASK) && !reveal ? [`Secrets are masked as ${MASK}.`] : []),
    ...cautions(reception),
  ];
  return `${[head.map(comment).join("\n"), imports.join("\n"), body].filter(Boolean).join("\n\n")}\n`;
}
