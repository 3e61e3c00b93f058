import type { Calendar } from "./calendar";
import { WINDOW } from "./levels";

/** The chance below which a pause is not the series' own habit. */
const UNLIKELY = 0.002;

export interface Stall {
  /** The first run that repeats the one before, and the first after the pause. */
  at: number;
  end: number;
}

/** Whether it goes one way, but for a reset or two: a counter, a watermark, a sequence of ids or dates. */
export function advances(steps: number[]): boolean {
  const [up, down] = [steps.filter((step) => step > 0).length, steps.filter((step) => step < 0).length];
  return up >= WINDOW && down <= Math.min(up / 20, 2);
}

/** `steps` are the signs of the changes from run to run. */
export function stallsIn(steps: number[], calendar: Calendar): Stall[] {
  if (!advances(steps)) return [];
  const pauses: Stall[] = [];
  for (const [before, step] of steps.entries()) {
    const last = pauses.at(-1);
    if (step !== 0) continue;
    if (last?.end === before + 1) last.end++;
    else pauses.push({ at: before + 1, end: before + 2 });
  }
  const lengthOf = ({ at, end }: Stall) => end - at;
  const moves = steps.filter(Boolean).length;
  return pauses.filter((pause) => {
    const length = lengthOf(pause);
    // One other long pause may be an incident too, unless it came at the same time of the week or day.
    const others = pauses.filter((other) => other !== pause).sort((a, b) => lengthOf(b) - lengthOf(a));
    const isHabit = others.some(
      (other) => calendar.peers[pause.at]?.includes(other.at) && lengthOf(other) * 1.5 >= length,
    );
    const usual = others.slice(others.length <= 2 ? 1 : 0).map(lengthOf);
    const paused = usual.reduce((sum, runs) => sum + runs, 0);
    const chance = moves * ((paused + 0.1) / (paused + moves)) ** length;
    const isFirstRest = calendar.areUntriedDays(pause.at, pause.end) || calendar.isUntried(pause.at);
    return (
      pause.at >= WINDOW &&
      length >= 2 &&
      !isHabit &&
      !isFirstRest &&
      (chance < UNLIKELY || length >= 2 * (usual[0] ?? length) + 2) &&
      length > (usual[0] ?? 0) + 1
    );
  });
}
