/** What is worth knowing about a call that does find values. */

import { isUpstream } from "@/lib/airflow/definition";
import { taskLabel } from "@/lib/airflow/run";
import { UNMAPPED } from "@/lib/airflow/xcom";
import { asList } from "@/lib/pull/search";
import { literalText } from "@/lib/pull/spell";
import { MAX_LOOKED_UP, type StoredXcom } from "./answer";
import type { Inquiry } from "./inquiry";
import type { Finding } from "./models";
import { someOf } from "./why-missing";

export function notUpstream(inquiry: Inquiry, taskId: string): Finding[] {
  const { caller, definition, target, call } = inquiry;
  const applies = inquiry.inOwnRun(target) && !call.includePriorDates && taskId !== caller.taskId;
  if (!applies || !definition.has(taskId) || !definition.has(caller.taskId)) return [];
  if (isUpstream(definition, taskId, caller.taskId)) return [];
  const message = isUpstream(definition, caller.taskId, taskId)
    ? `${taskId} is not upstream of ${caller.taskId} but downstream, so it always pushes too late. Pull from a task that comes after it.`
    : `${taskId} is not upstream of ${caller.taskId}, so nothing makes it push first. Set the order in the DAG: ${taskId} >> ${caller.taskId}.`;
  return [{ code: "not_upstream", message }];
}

export function ownPush({ caller, inOwnRun }: Inquiry, xcoms: StoredXcom[]): Finding[] {
  const own = xcoms.find((xcom) => inOwnRun(xcom) && taskLabel(xcom) === taskLabel(caller));
  if (!own) return [];
  const message = `${taskLabel(caller)} pushed ${literalText(own.key)} itself, so the call finds it only after that push.`;
  return [{ code: "own_push", message }];
}

const PLACEHOLDER = /\{\{.*\}\}|\$?\{[\w.[\]'"]*\}|%(\(\w+\))?[sd]/;

/** Of a call that found nothing. */
export function unfilledPlaceholders({ call }: Inquiry): Finding[] {
  return [call.taskIds, call.key, call.dagId, call.runId].flat().flatMap((name): Finding[] => {
    const [placeholder] = PLACEHOLDER.exec(name ?? "") ?? [];
    if (!name || !placeholder) return [];
    const remedy = placeholder.startsWith("{{")
      ? "Jinja is not rendered inside a string that is passed to a call. Pass the variable itself, or join it on with ~."
      : "In Python, use an f-string or format(). In Jinja, join the variable on with ~.";
    return [
      {
        code: "placeholder",
        message: `The placeholder ${placeholder} in ${literalText(name)} was never filled. ${remedy}`,
      },
    ];
  });
}

export function pushedLater({ caller }: Inquiry, xcoms: StoredXcom[]): Finding[] {
  const late = xcoms.find(({ timestamp }) => caller.endDate !== null && timestamp > caller.endDate);
  if (!late) return [];
  const message = `${taskLabel(late)} pushed ${literalText(late.key)} later, after ${taskLabel(caller)} had ended, so that try did not get this value.`;
  return [{ code: "pushed_later", message }];
}

/** A pull of all indexes closes up those with no value, which shifts the rest. */
export async function closedGaps(inquiry: Inquiry, taskId: string, xcoms: StoredXcom[]): Promise<Finding[]> {
  const { facts, target, call, key } = inquiry;
  if (call.includePriorDates || key === undefined || xcoms[0]?.mapIndex === UNMAPPED) return [];
  const instances = await facts.instances(target, taskId, { iteration: inquiry.iterationFor(taskId) });
  if (instances.length >= MAX_LOOKED_UP && instances[0]?.iteration !== null) return [];
  const held = new Set(xcoms.map(taskLabel));
  const gaps = [
    ...new Set(instances.filter((task) => !held.has(taskLabel(task))).map((task) => task.mapIndex)),
  ];
  if (gaps.length === 0) return [];
  const message = `${taskId} has no value at map index ${someOf(gaps)}. The result leaves that out, so a place in it is not a map index.`;
  const keepsPlaces = !inquiry.onAirflow2 && asList(call.taskIds)?.length === 1 && instances.length <= 20;
  const offer = keepsPlaces
    ? await inquiry.offer([{ mapIndexes: instances.map((task) => task.mapIndex) }])
    : {};
  return [{ code: "index_gaps", message, ...offer }];
}
