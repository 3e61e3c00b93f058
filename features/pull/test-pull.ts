import type { DagDefinition } from "@/lib/airflow/definition";
import type { PullCall } from "@/lib/airflow/pull-call";
import { taskLabel } from "@/lib/airflow/run";
import { isBefore } from "@/lib/airflow/version";
import { RETURN_KEY, UNMAPPED } from "@/lib/airflow/xcom";
import { AppError } from "@/lib/errors";
import { asList } from "@/lib/pull/search";
import { callText, literalText } from "@/lib/pull/spell";
import type { PullResult } from "@/lib/pull/types";
import { isMapping } from "@/lib/values/tree";
import type { Caller, PullFacts, StoredXcom } from "./answer";
import { Inquiry } from "./inquiry";
import type { AirflowVersion, Finding, PullAnswer, Returned } from "./models";
import { pulledItems, xcomsOf } from "./returned";
import { whyMissing, whyNoTaskHasIt } from "./why-missing";
import { BRANCH_KEY } from "./why-silent";
import { closedGaps, notUpstream, ownPush, pushedLater, unfilledPlaceholders } from "./why-unreliable";

/** On Airflow 3 each pair of task and map index is a query. */
const MAX_PAIRS = 200;
const MAX_EXPLAINED = 5;

/** Undefined for all of them. */
function indexesAskedFor({ call, caller, version, onAirflow2 }: Inquiry): number[] | undefined {
  if (onAirflow2) return asList(call.mapIndexes);
  if (call.mapIndexes === undefined) return isBefore(version, "3.0.3") ? [caller.mapIndex] : undefined;
  return asList(call.mapIndexes) ?? [UNMAPPED];
}

async function explain(inquiry: Inquiry, result: PullResult<StoredXcom>): Promise<Finding[]> {
  const { call } = inquiry;
  if (result.shape === "error") {
    const repairs = [
      { runId: undefined },
      { runId: undefined, includePriorDates: true },
      { key: RETURN_KEY },
      { mapIndexes: undefined, includePriorDates: undefined },
    ];
    const offer = await inquiry.offer(repairs.filter((changes) => !("key" in changes && call.key)));
    return [{ code: "refused", message: result.message, ...offer }];
  }
  const [named, indexes, xcoms] = [asList(call.taskIds), indexesAskedFor(inquiry), xcomsOf(result)];
  if (named?.length === 0 || indexes?.length === 0)
    return [{ code: "empty_list", message: "An empty list of task ids or map indexes asks for nothing." }];

  const unfilled = xcoms.length === 0 ? unfilledPlaceholders(inquiry) : [];
  if (unfilled.length > 0) return unfilled;
  const findings = [...pushedLater(inquiry, xcoms), ...ownPush(inquiry, xcoms)];
  if (!named && xcoms.length === 0) findings.push(...(await whyNoTaskHasIt(inquiry)));
  let explained = 0;
  for (const taskId of new Set(named ?? xcoms.map((xcom) => xcom.taskId))) {
    const own = xcoms.filter((xcom) => xcom.taskId === taskId);
    const unanswered = named
      ? indexes?.find((index) => !own.some((xcom) => xcom.mapIndex === index))
      : undefined;
    const none = own.find((xcom) => xcom.isNone);
    if (own.length === 0 || unanswered !== undefined) {
      if (explained++ < MAX_EXPLAINED) findings.push(...(await whyMissing(inquiry, taskId, unanswered)));
    } else if (none) {
      findings.push({
        code: "pushed_none",
        message: `${taskLabel(none)} pushed None under ${literalText(none.key)}.`,
      });
    } else if (!indexes && named) findings.push(...(await closedGaps(inquiry, taskId, own)));
    findings.push(...notUpstream(inquiry, taskId));
  }
  if ((call.fallback ?? "None") !== "None" && pulledItems(result).some(({ from }) => from === "none")) {
    const changes = { mapIndexes: UNMAPPED };
    const repaired = await inquiry.resolve(changes);
    const offer =
      repaired.shape !== "error" && xcomsOf(repaired).length >= xcoms.length
        ? await inquiry.fix(changes, repaired)
        : {};
    findings.push({
      code: "default_ignored",
      message: "This Airflow ignores default unless map_indexes is given.",
      ...offer,
    });
  }
  return findings.filter(
    ({ message }, at) => findings.findIndex((other) => other.message === message) === at,
  );
}

function plainReason(
  { onAirflow2, call }: Inquiry,
  { shape }: PullResult<StoredXcom>,
  { items: [first] }: Returned,
): string {
  const row = first?.row;
  if (shape === "list" || !row) return "Each item is an XCom that the call names.";
  const anyTask =
    onAirflow2 && !call.taskIds ? " With no task named, Airflow 2 takes the newest from any task." : "";
  return `${taskLabel(row)} pushed ${literalText(row.key)} in run ${row.runId} of ${row.dagId}.${anyTask}`;
}

/** With `multiple_outputs`, each key of the returned dict is pushed along with it. Not every Airflow 2 records that. */
async function lateKeysOf(
  version: AirflowVersion,
  caller: Caller,
  facts: PullFacts,
  definition: DagDefinition,
) {
  if (!definition.get(caller.taskId)?.multipleOutputs && !isBefore(version.number, "3.0"))
    return [BRANCH_KEY];
  const result = await facts.ownResult();
  return [BRANCH_KEY, ...(isMapping(result) ? result.keys.map(String) : [])];
}

/** What a call returns to a task, and why. */
export async function explainPull(
  version: AirflowVersion,
  caller: Caller,
  call: PullCall,
  facts: PullFacts,
): Promise<PullAnswer> {
  if ((asList(call.taskIds)?.length || 1) * (asList(call.mapIndexes)?.length || 1) > MAX_PAIRS)
    throw new AppError(
      "bad_call",
      `The tester takes up to ${MAX_PAIRS} pairs of task id and map index. Name fewer.`,
    );

  const definition = (await facts.run(caller))?.definition ?? new Map();
  const inquiry = new Inquiry(
    version.number,
    caller,
    call,
    facts,
    definition,
    await lateKeysOf(version, caller, facts, definition),
  );
  const result = await inquiry.resolve();
  const findings = await explain(inquiry, result);
  const { problem, ...returns } = await inquiry.returned(result);
  if (problem) findings.push({ code: "subscript", message: problem });
  if (call.tail)
    findings.push({ code: "subscript", message: `What follows the call is not applied: ${call.tail}` });
  const until = findings.some(({ code }) => code === "pushed_later") && caller.endDate;
  return {
    rows: returns.items.flatMap(({ row }) => row ?? []),
    reason: findings.map(({ message }) => message).join(" ") || plainReason(inquiry, result, returns),
    findings,
    returns,
    whenItRan: until ? await inquiry.returned(await inquiry.resolve({}, until)) : null,
    call: callText(call),
    arguments: call,
    version,
  };
}
