/** Why a task that exists holds nothing under the key. */
import type { TaskDefinition } from "../flow/types";
import { stateName, type TaskState, taskLabel } from "../run";
import { RETURN_KEY } from "../xcom";
import type { Finding } from "./answer";
import { literalText } from "./call";
import type { Inquiry } from "./inquiry";

export async function whySilent(
  inquiry: Inquiry,
  task: TaskState,
  definition?: TaskDefinition,
): Promise<Finding[]> {
  const { caller, target, facts, key = RETURN_KEY } = inquiry;
  const name = taskLabel(task);
  const one = (code: Finding["code"], message: string) => [{ code, message }];

  if (key === RETURN_KEY && inquiry.inOwnRun(target) && name === taskLabel(caller))
    return one(
      "own_result",
      `A task cannot read its own ${RETURN_KEY}: it is pushed after the task's code has ended.`,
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

  const mayBeErased =
    task.tryNumber > 1 && earlier === "unknown" && key !== RETURN_KEY
      ? one(
          "erased_by_retry",
          `${name} is on try ${task.tryNumber}. If only an earlier try pushed ${literalText(key)}, the retry erased it: each try starts with no XComs.`,
        )
      : [];
  return [...one(...byState(name, task.state, key)), ...mayBeErased];
}

function byState(name: string, state: string | null, key: string): [Finding["code"], string] {
  switch (state) {
    case "success":
      return key === RETURN_KEY
        ? [
            "returned_none",
            `${name} succeeded and returned None, and Airflow pushes nothing for None. Return a value from it.`,
          ]
        : ["no_such_key", `${name} succeeded and did not push the key ${literalText(key)}.`];
    case "skipped":
    case "removed":
      return ["skipped", `${name} was ${state}, so it did not push ${literalText(key)}.`];
    case "failed":
      return ["failed", `${name} failed before it pushed ${literalText(key)}. Its log says why.`];
    case "upstream_failed":
      return ["failed", `${name} never ran, because a task upstream of it failed.`];
    default:
      return [
        "not_finished",
        `${name} has not finished (${stateName(state)}) and has not pushed ${literalText(key)} yet.`,
      ];
  }
}
