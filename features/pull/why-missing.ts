/** Why a call found nothing, from the outside in: the run, the task, the key, the map index. */

import { isInternalKey } from "@/lib/airflow/internal-keys";
import type { PullCall } from "@/lib/airflow/pull-call";
import { taskLabel } from "@/lib/airflow/run";
import { RETURN_KEY, UNMAPPED } from "@/lib/airflow/xcom";
import { literalText } from "@/lib/pull/spell";
import { nearMisses, withoutGroups } from "@/lib/text/near-miss";
import type { Inquiry } from "./inquiry";
import type { Finding } from "./models";
import { whySilent } from "./why-silent";

const MAX_NAMED = 5;

export const someOf = (names: (string | number)[]) =>
  `${names.slice(0, MAX_NAMED).map(literalText).join(", ")}${names.length > MAX_NAMED ? " and more" : ""}`;

/** The same task and key in another run of the DAG, or if allowed in any DAG. */
async function elsewhere(inquiry: Inquiry, taskId: string | undefined, anyDag: boolean): Promise<Finding[]> {
  const { facts, target, caller, call, key = RETURN_KEY } = inquiry;
  const row =
    (await facts.newest({ dagId: target.dagId, taskId, key })) ??
    (anyDag ? await facts.newest({ taskId, key }) : undefined);
  if (!row || (row.dagId === target.dagId && row.runId === target.runId)) return [];
  const there: PullCall = {
    ...inquiry.renamed(taskId, row.taskId),
    dagId: row.dagId === caller.dagId ? undefined : row.dagId,
    runId: undefined,
  };
  // Without an index, Airflow 3 answers with a list that holds a value from every earlier run.
  const newest = inquiry.onAirflow2 ? {} : { mapIndexes: call.mapIndexes ?? row.mapIndex };
  // Where this DAG has the task, a namesake in another DAG is not what was meant.
  const isOurs = taskId !== undefined && !call.dagId && inquiry.definition.has(taskId);
  const offer = await inquiry.offer(
    isOurs ? [] : [there, { ...there, ...newest, includePriorDates: true }],
    row.taskId,
  );
  const place = row.dagId === target.dagId ? "another run" : `another DAG, ${row.dagId}`;
  return [
    {
      code: "elsewhere",
      message: `${row.taskId} pushed ${literalText(key)} in ${place}, last in ${row.runId}.`,
      ...offer,
    },
  ];
}

/** Other tasks of the run that pushed the key. */
async function holders(inquiry: Inquiry, instead?: string) {
  const { facts, target, key, caller } = inquiry;
  const pushes = await facts.pushes(target, { key });
  const taskIds = [...new Set(pushes.map(({ taskId }) => taskId))].filter(
    (id) => id !== instead && id !== caller.taskId,
  );
  const isParent = (taskId: string) =>
    Number(!!inquiry.definition.get(taskId)?.downstream.includes(caller.taskId));
  taskIds.sort((a, b) => isParent(b) - isParent(a));
  const offer = await inquiry.offer(
    taskIds.slice(0, MAX_NAMED).map((taskId) => inquiry.renamed(instead, taskId)),
  );
  return {
    words: taskIds.length > 0 ? `${literalText(key ?? null)} was pushed by ${someOf(taskIds)}.` : "",
    offer,
  };
}

export const keyAsDagId = ({ dagId = null }: PullCall) =>
  `The second argument of xcom_pull is dag_id, not the key. To name a key, write key=${literalText(dagId)}.`;

async function noSuchRun(inquiry: Inquiry, taskId?: string): Promise<Finding[]> {
  const { target, call } = inquiry;
  if (call.dagIdByPlace && call.key === undefined) {
    const message = `${keyAsDagId(call)} There is no run ${target.runId} of a DAG with that id.`;
    const offer = await inquiry.offer([{ dagId: undefined, key: call.dagId }]);
    return [{ code: "key_as_dag_id", message, ...offer }];
  }
  const sameId = call.runId ? "" : " A pull from another DAG looks for a run with the caller's own run id.";
  const message = `${target.dagId} has no run ${target.runId}.${sameId}`;
  return [{ code: "no_such_run", message }, ...(await elsewhere(inquiry, taskId, true))];
}

export async function whyNoTaskHasIt(inquiry: Inquiry): Promise<Finding[]> {
  const { facts, target, key, caller, onAirflow2 } = inquiry;
  if (!(await facts.run(target))) return noSuchRun(inquiry);
  const { words, offer } = await holders(inquiry);
  const findings: Finding[] = [];
  if (!onAirflow2) {
    const message = `No task is named. On Airflow 3 that reads only the calling task, ${caller.taskId}; Airflow 2 read any task of the run. ${words}`;
    findings.push({ code: "no_task_named", message: message.trim(), ...offer });
  } else if (words) {
    const message = `Nothing is stored at that map index. ${words}`;
    findings.push({ code: "no_such_index", message, ...(await inquiry.offer([{ mapIndexes: undefined }])) });
  }
  if (words) return findings;

  const pushes = await facts.pushes(target, {});
  const [near] = nearMisses(
    key ?? "",
    pushes.map((push) => push.key),
  );
  const holder = pushes.find((push) => push.key === near);
  const missing = `No other task of the run pushed ${key ? `the key ${literalText(key)}` : "anything"}.`;
  if (!holder)
    return [
      ...findings,
      { code: "no_such_key", message: missing },
      ...(await elsewhere(inquiry, undefined, key !== RETURN_KEY)),
    ];
  const message = `${missing} ${holder.taskId} pushed ${literalText(holder.key)}.`;
  return [
    ...findings,
    {
      code: "key_near_miss",
      message,
      ...(await inquiry.offer([{ taskIds: holder.taskId, key: holder.key }])),
    },
  ];
}

async function noSuchTask(inquiry: Inquiry, taskId: string, taskIds: string[]): Promise<Finding[]> {
  const missing = `This run of ${inquiry.target.dagId} has no task ${literalText(taskId)}.`;
  const candidates = nearMisses(taskId, taskIds);
  const offers = [];
  for (const name of candidates)
    offers.push({ name, ...(await inquiry.offer([inquiry.renamed(taskId, name)], name)) });
  const best = offers.find(({ fix }) => fix) ?? offers[0];
  if (best) {
    const { name, fix } = best;
    const finding: Finding =
      withoutGroups(name) === withoutGroups(taskId)
        ? {
            code: "group_prefix",
            message: `${missing} A task's id starts with the ids of its task groups: ${literalText(name)}.`,
            fix,
          }
        : { code: "task_near_miss", message: `${missing} It has ${literalText(name)}.`, fix };
    return [finding, ...(fix ? [] : await elsewhere(inquiry, taskId, true))];
  }
  const others = await elsewhere(inquiry, taskId, true);
  const { words, offer } = others.length > 0 ? { words: "", offer: {} } : await holders(inquiry, taskId);
  return [{ code: "no_such_task", message: `${missing} ${words}`.trim(), ...offer }, ...others];
}

/** `mapIndex` is the one that was asked for, if any. */
export async function whyMissing(inquiry: Inquiry, taskId: string, mapIndex?: number): Promise<Finding[]> {
  const { facts, target, key, call } = inquiry;
  const run = await facts.run(target);
  if (!run) return noSuchRun(inquiry, taskId);
  if (!run.taskIds.includes(taskId)) return noSuchTask(inquiry, taskId, run.taskIds);

  const iteration = inquiry.iterationFor(taskId);
  const [task] = await facts.instances(target, taskId, { mapIndex, iteration });
  const anyIndex = () =>
    inquiry.offer([{ mapIndexes: undefined }, { mapIndexes: UNMAPPED }, { mapIndexes: 0 }], taskId);
  if (!task) {
    const [first] = await facts.instances(target, taskId, { iteration });
    if (!first)
      return [{ code: "not_finished", message: `${taskId} has no instance in this run or iteration yet.` }];
    const own =
      call.mapIndexes === undefined
        ? " Before Airflow 3.0.3, a call without map_indexes asks for the caller's own index."
        : "";
    const why =
      first.mapIndex === UNMAPPED ? "is not mapped, so it" : mapIndex === UNMAPPED ? "is mapped, so it" : "";
    const message = `${[taskId, why].join(" ").trim()} has no map index ${mapIndex}.${own}`;
    return [{ code: "no_such_index", message, ...(await anyIndex()) }];
  }

  const mapIndexes = mapIndex === undefined ? undefined : [mapIndex];
  const query = {
    dagId: target.dagId,
    runs: { runId: target.runId },
    taskIds: [taskId],
    key,
    mapIndexes,
    iteration,
  };
  const [stored] = await facts.lookup(undefined, inquiry.lateKeys).xcoms({ ...query, limit: 1 });
  if (stored?.isNone)
    return [
      { code: "pushed_none", message: `${taskLabel(stored)} pushed None under ${literalText(stored.key)}.` },
    ];

  const allKeys = (await facts.pushes(target, { taskId })).map((push) => push.key);
  const keys = allKeys.filter((name) => !isInternalKey(name));
  const silence = await whySilent(inquiry, task, allKeys, run.definition.get(taskId));
  // The call is right and its producer has not delivered, so any other value would be the wrong data.
  if (["failed", "skipped", "not_finished"].includes(silence[0]?.code ?? "")) return silence;
  if (key === undefined || keys.includes(key)) {
    const offer = silence[0]?.code === "own_result" || mapIndex === undefined ? {} : await anyIndex();
    return silence.map((finding, at) => (at === 0 ? { ...finding, ...offer } : finding));
  }
  const [near] = nearMisses(key, keys);
  if (near !== undefined && silence[0]?.code === "no_such_key") {
    const message = `${taskId} has no key ${literalText(key)}. It pushed ${literalText(near)}.`;
    return [{ code: "key_near_miss", message, ...(await inquiry.offer([{ key: near }], taskId)) }];
  }

  const leads: Finding[] = [];
  if (keys.length > 0) {
    const offer = await inquiry.offer(
      [near ?? [], keys.slice(0, MAX_NAMED)].flat().map((name) => ({ key: name })),
      taskId,
    );
    leads.push({ code: "other_key", message: `${taskId} did push ${someOf(keys)}.`, ...offer });
  }
  // Most tasks have a return_value, so finding one somewhere else would say nothing.
  const { words, offer } = key === RETURN_KEY ? { words: "", offer: {} } : await holders(inquiry, taskId);
  if (words) leads.unshift({ code: "other_task", message: words, ...offer });
  return [...silence, ...leads, ...(await elsewhere(inquiry, taskId, key !== RETURN_KEY))];
}
