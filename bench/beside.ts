/** What one user's work costs everybody else. Reads Linux's /proc. */
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { drain, residentMegabytes, timed, withChildren } from "./measure";

const ASK_EVERY_MS = 50;
/** An idle server uses at most one tick of 10 ms in this time. */
const QUIET_MS = 150;

/** Runs `work` while another user asks for `url` again and again. */
export async function beside<T>(pid: number | undefined, url: string, work: () => Promise<T>) {
  let [megabytes, isRunning] = [0, true];
  const waits: number[] = [];
  const sampler = setInterval(() => {
    megabytes = Math.max(megabytes, Math.round(residentMegabytes(pid)));
  }, 20);
  const otherUser = (async () => {
    for (; isRunning; await sleep(ASK_EVERY_MS)) waits.push(await timed(() => drain(url)));
  })();
  const result = await work().finally(async () => {
    isRunning = false;
    clearInterval(sampler);
    await otherUser;
  });
  waits.sort((a, b) => a - b);
  return { result, megabytes, usualWait: waits[waits.length >> 1] ?? 0, slowestWait: waits.at(-1) ?? 0 };
}

function ticksOf(pid: string): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]?.split(" ").slice(11) ?? [];
  return Number(user) + Number(system);
}

/** How long a process and its children go on working. */
export async function untilIdle(pid: number | undefined): Promise<number> {
  const start = performance.now();
  for (;;) {
    const [at, before] = [performance.now(), withChildren(pid, ticksOf)];
    await sleep(QUIET_MS);
    if (Math.abs(withChildren(pid, ticksOf) - before) <= 1) return at - start;
  }
}
