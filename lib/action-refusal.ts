import type { Problem } from "./problem";

/** Next hands a server action's caller the body of a refusal only if that is plain text, as an error's message. */
export const ACTION_REFUSAL = "Refused: ";

/** Why the server turned an action away before it ran. Undefined if no such answer came. */
export function refusalOf(thrown: unknown): { ok: false; error: Problem } | undefined {
  const message = thrown instanceof Error ? thrown.message : "";
  if (!message.startsWith(ACTION_REFUSAL)) return undefined;
  return { ok: false, error: { code: "refused", message: message.slice(ACTION_REFUSAL.length) } };
}
