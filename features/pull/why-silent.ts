/** Why a task that exists holds nothing under the key. */

import type { TaskDefinition } from "@/lib/airflow/definition";
import type { TaskState } from "@/lib/airflow/models";
import { stateName, taskLabel } from "@/lib/airflow/run";
import { RETURN_KEY } from "@/lib/airflow/xcom";
import { literalText } from "@/lib/pull/spell";
import type { Inquiry } from "./inquiry";
import type { Finding } from "./models";

export const BRANCH_KEY = "skipmixin_key";

export async function whySilent(
  inquiry: Inquiry,
  task: TaskState,
  pushedKeys: string[],
  definition?: TaskDefinition,
): Promise<Finding[]> {
  const { caller, target, facts, key = RETURN_KEY } = inquiry;
  const name = taskLabel(task);
  const one = (code: Finding["code"], message: string) => [{ code, message }];

  if (
    [RETURN_KEY, ...inquiry.lateKeys].includes(key) &&
    inquiry.inOwnRun(target) &&
    name === taskLabel(caller)
  )
    return one(
      "own_result",
      `A task cannot read its own ${literalText(key)}: Airflow pushes it after the task's code has ended.`,
    );
  const earlier = await facts.earlierTry(target, task, key);
  if (typeof earlier === "number") {
    const message = `Try ${earlier} of ${name} pushed ${literalText(key)}, but a retry erased it: only the current try's XComs can be pulled, and try ${task.tryNumber} has not pushed it.`;
    return one("erased_by_retry", message);
  }
  if (key === RETURN_KEY && definition?.pushesResult === false)
    return one(
      "push_disabled",
      `${name} has do_xcom_push=False, so its result is not pushed. Remove that argument.`,
    );

  if (key === RETURN_KEY && task.state === "success")
    return one(...(await whyNoResult(inquiry, task, pushedKeys)));

  const mayBeErased =
    task.tryNumber > 1 && earlier === "unknown" && key !== RETURN_KEY
      ? one(
          "erased_by_retry",
          `${name} is on try ${task.tryNumber}. If only an earlier try pushed ${literalText(key)}, the retry erased it: each try starts with no XComs.`,
        )
      : [];
  return [...one(...byState(name, task.state, key)), ...mayBeErased];
}

/** The database looks the same after a result of None as after a deletion. Only the log tells them apart. */
async function whyNoResult(
  { facts, target }: Inquiry,
  task: TaskState,
  pushedKeys: string[],
): Promise<[Finding["code"], string]> {
  const name = taskLabel(task);
  if (pushedKeys.includes(BRANCH_KEY))
    return [
      "branch",
      `${name} has no ${RETURN_KEY}. It decides which tasks to skip, and its decision is under ${literalText(BRANCH_KEY)}.`,
    ];
  const logged = await facts.loggedResult(target, task);
  if (logged === "None")
    return [
      "returned_none",
      `${name} returned None, as its log says, and Airflow pushes nothing for None. Return a value from it.`,
    ];
  const cause = logged
    ? "Its log shows a result, so that was either deleted or never pushed."
    : "Airflow pushes nothing for a result of None, and a deleted XCom leaves no trace, so the cause is not known.";
  return ["no_result", `${name} succeeded, but has no ${RETURN_KEY}. ${cause}`];
}

function byState(name: string, state: string | null, key: string): [Finding["code"], string] {
  switch (state) {
    case "success":
      return ["no_such_key", `${name} succeeded, and has no key ${literalText(key)}.`];
    case "skipped":
    case "removed":
      return ["skipped", `${name} was ${state}, and has no ${literalText(key)}.`];
    case "failed":
      return ["failed", `${name} failed, and has no ${literalText(key)}. Its log says why.`];
    case "upstream_failed":
      return ["failed", `${name} never ran, because a task upstream of it failed.`];
    default:
      return [
        "not_finished",
        `${name} has not finished (${stateName(state)}) and has no ${literalText(key)} yet.`,
      ];
  }
}
