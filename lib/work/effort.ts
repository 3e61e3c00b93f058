import { singleton } from "../singleton";

/**
 * How requests share the server. A request is known by its abort signal, and has an effort: the time that it has had
 * so far. Wherever requests wait, the one with the least goes first, so a glance never queues behind a search.
 */

/** Past this many milliseconds a request is heavy, and gets only a part of any gate. */
export const HEAVY_MS = 300;

const efforts = singleton("efforts", () => new WeakMap<AbortSignal, number>());

export const effortOf = (signal: AbortSignal | undefined) => (signal && efforts.get(signal)) ?? 0;

/** Also ahead of time, by work that is known to be long. */
export function addEffort(signal: AbortSignal | undefined, ms: number): void {
  if (signal) efforts.set(signal, effortOf(signal) + ms);
}
