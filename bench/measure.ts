import { readFileSync } from "node:fs";
import type { Page } from "playwright";

/** Work that takes longer is given up, and reported as over this limit. */
const GIVE_UP_MS = 60_000;

export interface Timing {
  /** The first try, which no cache of this request has helped. */
  first: number;
  median: number;
  low: number;
  high: number;
}

/** Resolves to the milliseconds it took. */
export type Trial = () => Promise<number>;

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Reads a whole answer, and resolves to its length. */
export async function drain(url: string, init?: RequestInit): Promise<number> {
  const response = await fetch(url, { signal: AbortSignal.timeout(GIVE_UP_MS), ...init });
  if (!response.ok) throw new Error(`${url}: ${response.status} ${await response.text()}`);
  let size = 0;
  for await (const chunk of response.body as unknown as AsyncIterable<Uint8Array>) size += chunk.length;
  return size;
}

export async function getJson<T>(url: string, init?: RequestInit): Promise<T> {
  const response = await fetch(url, { signal: AbortSignal.timeout(GIVE_UP_MS), ...init });
  if (!response.ok) throw new Error(`${url}: ${response.status} ${await response.text()}`);
  return response.json();
}

export const request =
  (url: string, init?: RequestInit): Trial =>
  () =>
    timed(() => drain(url, init));

/** From the start of navigation to the first frame in which `count` elements match and hold `text`. */
export function untilShown(page: Page, url: string, selector: string, count = 1, text = ""): Trial {
  return async () => {
    await page.goto(url, { waitUntil: "commit", timeout: GIVE_UP_MS });
    const shownAt = await page.waitForFunction(
      (wanted) =>
        [...document.querySelectorAll(wanted.selector)].filter((element) =>
          element.textContent?.includes(wanted.text),
        ).length >= wanted.count && performance.now(),
      { selector, count, text },
      { timeout: GIVE_UP_MS },
    );
    const elapsed = Number(await shownAt.jsonValue());
    // So that this page's remaining work does not slow the next trial.
    await page.goto("about:blank");
    return elapsed;
  };
}

/** Runs the trials in turn, so that a busy moment slows all alike. A slow one stops early, once it has used `budgetMs`. */
export async function inTurn(trials: Trial[], rounds: number, budgetMs = 15_000): Promise<Timing[]> {
  const times = trials.map((): number[] => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [at, trial] of trials.entries()) {
      const own = times[at] ?? [];
      if (own.reduce((sum, time) => sum + time, 0) > budgetMs) continue;
      own.push(
        await trial().catch((error) => (error.name === "TimeoutError" ? GIVE_UP_MS : Promise.reject(error))),
      );
    }
  }
  return times.map(([first = 0, ...later]) => {
    const sorted = later.length > 0 ? later.sort((a, b) => a - b) : [first];
    const at = (share: number) => sorted[Math.round((sorted.length - 1) * share)] ?? 0;
    return { first, median: at(0.5), low: at(0.25), high: at(0.75) };
  });
}

export function duration(ms: number): string {
  if (ms === GIVE_UP_MS) return `> ${GIVE_UP_MS / 1000} s`;
  return ms >= 1000 ? `${(ms / 1000).toFixed(1)} s` : `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;
}

/** The median, with half the range between the quartiles. */
export function withSpread({ median, low, high }: Timing): string {
  return high > low ? `${duration(median)} ±${Math.round((50 * (high - low)) / median)}%` : duration(median);
}

export function ratio(slow: number, fast: number): string {
  return `${slow === GIVE_UP_MS ? "> " : ""}${(slow / fast).toFixed(slow / fast < 10 ? 1 : 0)}×`;
}

/** Prints a Markdown table's head, and returns the function that prints a row. */
export function table(title: string, ...columns: string[]) {
  const row = (...cells: (string | number)[]) => console.log(`| ${cells.join(" | ")} |`);
  console.log(`\n### ${title}\n`);
  row(...columns);
  row(...columns.map(() => "---"));
  return row;
}

/** Adds up a figure over a process and its children, from Linux's /proc. */
export function withChildren(pid: number | string | undefined, figureOf: (pid: string) => number): number {
  try {
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean);
    return children.reduce((sum, child) => sum + withChildren(child, figureOf), figureOf(String(pid)));
  } catch {
    // It ended between the two reads.
    return 0;
  }
}

export const residentMegabytes = (pid: number | undefined) =>
  withChildren(
    pid,
    (own) => Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${own}/status`, "utf8"))?.[1] ?? 0) / 1000,
  );
