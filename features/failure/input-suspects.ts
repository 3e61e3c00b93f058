import type { Reference } from "@/lib/airflow/models";
import { stateName } from "@/lib/airflow/run";
import type { RunRef } from "@/lib/airflow/xcom";
import { RETURN_KEY, UNMAPPED } from "@/lib/airflow/xcom";
import { fieldLabel } from "@/lib/columns";
import { diffHref, runGridHref, runHref } from "@/lib/links";
import type { Source } from "@/lib/source";
import type { Value } from "@/lib/values/tree";
import { isSequence, itemsOf, sequence } from "@/lib/values/tree";
import type { RunValues } from "../fields/read";
import { xcomName } from "../fields/read";
import { expandedItem } from "../run/inputs";
import { unseenPulls } from "../run/known-dag";
import type { Clues } from "./clues";
import type { Suspect } from "./models";
import { nameAt, odditiesIn } from "./oddities";
import type { Received, Reception } from "./reception";

const MAX_INPUTS = 20;
/** For all the inputs of an instance together. */
export const COMPARED_BYTES = 2 * 2 ** 20;

type Input = Pick<Reference, "call" | "indexed" | "elsewhere"> & { taskId: string; key: string };

/** What an instance is known to read. Where that may not be all, what the tasks just before it pushed. */
export async function inputsOf(reception: Reception): Promise<{ inputs: Input[]; unchecked: string[] }> {
  const { dag, task } = reception;
  const references = dag.definition.get(task.taskId)?.references ?? [];
  const named = references.flatMap(({ taskId, key, call, indexed, elsewhere }): Input | [] =>
    call || (taskId && key && !elsewhere)
      ? {
          taskId: taskId ?? task.taskId,
          key: key ?? RETURN_KEY,
          call,
          indexed,
          elsewhere: elsewhere || !taskId || !!call?.includePriorDates,
        }
      : [],
  );
  const why =
    unseenPulls(dag, task.taskId) ??
    (named.length < references.length ? "Some of its pulls are worked out as it runs." : undefined);
  const nearby = why ? await reception.upstreamKeys(MAX_INPUTS, true) : [];
  const all: Input[] = [...named, ...nearby.map((one) => ({ ...one, elsewhere: false }))];
  const inputs = all.filter(
    (input, at) =>
      all.findIndex(
        ({ taskId, key, elsewhere }) =>
          taskId === input.taskId && key === input.key && elsewhere === input.elsewhere,
      ) === at,
  );
  return {
    inputs: inputs.slice(0, MAX_INPUTS),
    unchecked: [
      ...(why ? [`${why} The XComs of the tasks just before it were compared too.`] : []),
      ...(inputs.length > MAX_INPUTS
        ? [`Only ${MAX_INPUTS} of its ${inputs.length} inputs were compared.`]
        : []),
    ],
  };
}

async function received(reception: Reception, input: Input): Promise<Received> {
  if (!input.elsewhere || !input.call) return reception.argument(input);
  const { value, rows } = await reception.pull({
    ...input.call,
    ...(input.call.taskIds && { taskIds: input.taskId }),
  });
  return { taskId: rows[0]?.taskId ?? input.taskId, key: input.key, value, rows, path: "" };
}

async function whyNone(source: Source, task: RunRef, taskId: string): Promise<string> {
  const [producer] = await source.tasks(task, { taskId, limit: 1 });
  if (!producer) return "the run has no such task";
  return producer.state === "success"
    ? "that task succeeded without pushing it"
    : `that task ${producer.state === "skipped" ? "was skipped" : `is ${stateName(producer.state)}`}`;
}

interface Beside {
  now: Reception;
  /** Of the task's last success, and the values of those before it. */
  last?: Reception;
  older: RunValues[];
  /** The map indexes that succeeded in this run. */
  siblings: number[];
  clues: Clues;
}

/** Undefined for an input that could not be read. */
export async function inputSuspects(
  source: Source,
  input: Input,
  { now, last, older, siblings, clues }: Beside,
): Promise<Suspect[] | undefined> {
  const isItem = !!input.indexed && now.task.mapIndex !== UNMAPPED;
  const [got, before] = await Promise.all([
    isItem ? now.item(input) : received(now, input),
    last && received(last, input),
  ]);
  if (got.value === undefined || (before && before.value === undefined)) return undefined;

  const itemsIn = (value: Value) => itemsOf(value).map((_, at) => expandedItem(value, at)?.value ?? null);
  const isOneOfSeveral =
    got.rows.length === 1 && got.rows[0]?.mapIndex !== UNMAPPED && !isItem && !isSequence(got.value);
  const earlier = (input.elsewhere ? [] : older).flatMap(({ pushed }): Value[] => {
    const { values = [null], isSeveral = false } = pushed.get(xcomName(input)) ?? {};
    if (!values.every((value) => value !== undefined)) return [];
    return isSeveral && !isOneOfSeveral ? [sequence("list", values)] : values;
  });
  const good = before ? [before.value ?? null] : [];
  const beside = isItem
    ? await Promise.all(siblings.map(async (mapIndex) => (await now.item(input, mapIndex)).value))
    : [];
  const oddities = odditiesIn(
    {
      now: [{ value: got.value, path: got.path }],
      last: isItem ? [...beside.filter((value) => value !== undefined), ...good.flatMap(itemsIn)] : good,
      older: isItem ? earlier.flatMap(itemsIn) : earlier,
    },
    clues,
  );

  const [{ taskId, key, rows }, [then, another] = []] = [got, before?.rows];
  const absence =
    oddities.length > 0 && rows.length === 0 && !input.elsewhere && (await whyNone(source, now.task, taskId));
  const [row] = rows;
  const evidence = (path: string) => {
    if (!row || rows.length > 1)
      return row
        ? runGridHref(row, { task: taskId, key })
        : runHref({ dagId: now.task.dagId, runId: now.task.runId, taskId });
    return then && !another && !isItem ? diffHref(then.id, row.id) : runGridHref(row, { xcom: row.id, path });
  };
  return oddities.map(({ kind, path, words, named }) => {
    const message = `\`${taskId}\` · \`${fieldLabel({ taskId, key, path, isLength: false })}\` ${words}.${absence ? ` There is no such XCom: ${absence}.` : ""}`;
    return {
      kind,
      message,
      named: named || clues.names(nameAt(path)),
      taskId,
      key,
      path,
      href: evidence(path),
    };
  });
}
