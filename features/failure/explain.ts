import "server-only";
import pLimit from "p-limit";
import { downstreamOf } from "@/lib/airflow/definition";
import { taskLink } from "@/lib/airflow/links";
import type { Run, TaskState } from "@/lib/airflow/models";
import type { RunRef } from "@/lib/airflow/xcom";
import { UNMAPPED } from "@/lib/airflow/xcom";
import { groupsOf } from "@/lib/groups";
import type { Context } from "@/lib/operations/operation";
import { Masker } from "@/lib/secrets/masker";
import { maskText } from "@/lib/secrets/text";
import { maskValue } from "@/lib/secrets/tree";
import type { Source } from "@/lib/source";
import { formatCount, plural } from "@/lib/text/format";
import { naturalOrder } from "@/lib/text/natural-order";
import { clip } from "@/lib/text/text";
import { display } from "@/lib/values/display";
import type { Value } from "@/lib/values/tree";
import { field, isMapping, itemsOf } from "@/lib/values/tree";
import { knownDag } from "../run/known-dag";
import { airflowSite } from "../run/site";
import { unlessDenied } from "../run/unseen";
import { runMasker } from "../secrets/run-masker";
import { endingOf, nothingBut } from "./ending";
import { COMPARED_BYTES } from "./input-suspects";
import type { FailedTask, Failure } from "./models";
import { Reception, renderedOf } from "./reception";
import type { Case } from "./suspects";
import { suspectsOf } from "./suspects";

const MAX_INSTANCES = 2000;
const MAX_TASKS = 10;
/** Each is a log to read. */
const MAX_READ_PER_TASK = 30;
const MAX_GROUPS_PER_TASK = 4;
const MAX_FOLLOWERS = 100;

type Failed = RunRef & TaskState;

/** Airflow 3.0 to 3.3 log no source lines. The stored file has them, unless it has changed since. */
function withSourceLine(
  frame: FailedTask["frame"],
  { dag: { code }, masker }: Case,
  { startDate }: Failed,
): FailedTask["frame"] {
  if (!frame || frame.text || !code || (code.storedAt && startDate && code.storedAt > startDate))
    return frame;
  const lines = code.text.split("\n");
  const indentOf = (line: string) => line.search(/\S/);
  const own = lines[frame.line - 1] ?? "";
  const around = lines
    .slice(0, frame.line)
    .findLast((line) => /^\s*(async )?def /.test(line) && indentOf(line) < indentOf(own));
  // The frame may be in another file. A comprehension's has no name of its own.
  const isHere =
    around &&
    (frame.function?.startsWith("<")
      ? /\b(for|lambda)\b/.test(own)
      : around.includes(`def ${frame.function}(`));
  return isHere ? { ...frame, text: clip(maskText(own.trim(), masker), 300) } : frame;
}

/** What an instance was mapped over: by the XCom where its index tells, and else as Airflow rendered it. */
async function itemOf(source: Source, first: Reception, task: Failed): Promise<Value | undefined> {
  const { references = [], arguments: given } = first.dag.definition.get(task.taskId) ?? {};
  const { taskId, key } = references.find(({ indexed }) => indexed) ?? {};
  const item = taskId && key ? (await first.item({ taskId, key }, task.mapIndex)).value : undefined;
  if (item !== undefined) return item;
  const rendered = await renderedOf(source, task);
  const named = field(rendered, "op_kwargs");
  const [only, another] = given?.expanded ?? [];
  return only?.name && !another && isMapping(named)
    ? field(named, only.name)
    : itemsOf(named).length > 0
      ? named
      : rendered;
}

async function explainTask(
  facts: Case,
  instances: Failed[],
  cannotMask?: string,
): Promise<{ tasks: FailedTask[]; leftOut: number }> {
  const { context, dag, masker, site } = facts;
  const read = await pLimit(4).map(instances.slice(0, MAX_READ_PER_TASK), async (task) => ({
    task,
    ending: cannotMask ? nothingBut(cannotMask) : await endingOf(context, task, masker),
  }));
  const groups = groupsOf(read, ({ ending: { exception, frame, known } }) =>
    JSON.stringify([exception?.type, frame?.file, frame?.line, known?.split("\n")[0]]),
  );
  const chosen = [...groups.values()].sort((a, b) => b.length - a.length).slice(0, MAX_GROUPS_PER_TASK);
  const tasks = await pLimit(2).map(chosen, async (group): Promise<FailedTask> => {
    const [{ task, ending: logged }] = group as [(typeof read)[number]];
    const ending = { ...logged, frame: withSourceLine(logged.frame, facts, task) };
    const reception = new Reception(context, dag, task, { limit: COMPARED_BYTES });
    const place = ({ mapIndex, mapName, iteration, attemptId }: TaskState) => ({
      mapIndex,
      mapName,
      iteration,
      attemptId,
    });
    const mapped = await pLimit(4).map(task.mapIndex === UNMAPPED ? [] : group, async (one) => {
      const item = cannotMask ? undefined : await itemOf(context.source, reception, one.task);
      return {
        ...place(one.task),
        item: item === undefined ? null : display(maskValue(item, masker), { limit: 200 }),
        message: one.ending.exception?.message ?? null,
      };
    });
    const region = site && task.attemptId ? (await context.source.tries(task, task.attemptId)).region : null;
    return {
      taskId: task.taskId,
      ...place(task),
      ...ending,
      instances: mapped,
      ...(await suspectsOf(facts, reception, ending, mapped[0]?.item ?? null)),
      airflowLink: site && taskLink(site, task, region),
    };
  });
  return { tasks, leftOut: instances.length - chosen.flat().length };
}

function summaryOf({ state }: Run, taskIds: string[]): string {
  const names = new Intl.ListFormat("en").format(
    taskIds
      .slice(0, 3)
      .map((taskId) => `\`${taskId}\``)
      .concat(taskIds.length > 3 ? `${taskIds.length - 3} more` : []),
  );
  if (taskIds.length > 0) return `${names} failed.`;
  return state === "failed"
    ? "The run failed, but none of its tasks did. That happens when a run times out, or is marked as failed."
    : "No task of this run has failed.";
}

export async function explainFailure(context: Context, run: Run): Promise<Failure> {
  const { source, settings } = context;
  const [failed, blocked, dag, site] = await Promise.all([
    source.tasks(run, { state: "failed", limit: MAX_INSTANCES }),
    source.tasks(run, { state: "upstream_failed", limit: MAX_FOLLOWERS }),
    knownDag(source, run),
    airflowSite(context),
  ]);
  const { dagId, runId, state } = run;
  const failedIds = [...new Set(failed.map(({ taskId }) => taskId))];
  const downstream = downstreamOf(dag.definition, failedIds);
  const own = failedIds.filter((taskId) => !downstream.has(taskId));
  const followers = new Map(
    [...blocked, ...failed.filter(({ taskId }) => downstream.has(taskId))].map(({ taskId, state }) => [
      taskId,
      state ?? "",
    ]),
  );

  const learnt =
    own.length > 0 ? await unlessDenied(runMasker(context, run), "Its log cannot be masked, so it") : {};
  const facts = { context, run, dag, site, masker: learnt.value ?? new Masker(settings.sensitiveNames) };
  const explained = await pLimit(2).map(own.slice(0, MAX_TASKS), (taskId) => {
    const instances = failed.filter((task) => task.taskId === taskId).sort((a, b) => a.mapIndex - b.mapIndex);
    return explainTask(
      facts,
      instances.map((task) => ({ dagId, runId, ...task })),
      learnt.unseen,
    );
  });
  return {
    dagId,
    runId,
    state,
    summary: summaryOf(run, own),
    tasks: explained.flatMap(({ tasks }) => tasks),
    followers: [...followers]
      .sort(([a], [b]) => naturalOrder(a, b))
      .slice(0, MAX_FOLLOWERS)
      .map(([taskId, state]) => ({ taskId, state })),
    leftOut: [
      ...explained.flatMap(({ leftOut }, at) =>
        leftOut > 0 ? `${plural(leftOut, "more instance")} of \`${own[at]}\` failed.` : [],
      ),
      ...(own.length > MAX_TASKS
        ? [`Only the first ${MAX_TASKS} of ${formatCount(own.length)} failed tasks are explained.`]
        : []),
      ...(failed.length === MAX_INSTANCES
        ? [`Only the first ${formatCount(MAX_INSTANCES)} failed instances were counted.`]
        : []),
    ],
  };
}
