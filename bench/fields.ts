/** A DAG's page on 200 runs of 50 tasks, and how well its findings are chosen. */

import type { Browser } from "@playwright/test";
import { browserOptions } from "@/test/support/browser";
import { execute } from "@/test/support/fixtures";
import { beside } from "./beside";
import { ours, score, seedsFrom, zScore } from "./drift-score";
import { fill } from "./fill";
import { duration, inTurn, request, table, untilShown, withSpread } from "./measure";
import type { Plan } from "./shapes";
import type { Site } from "./site";

const DAG = "fifty_tasks";
/** The detector was tuned on seeds below 150. */
const UNSEEN_SEEDS = seedsFrom(50_000, 300);

const PLAN: Plan = {
  kinds: [
    Array.from({ length: 50 }, (_, n) => ({
      taskId: `step_${n}`,
      width: 0,
      keys: [["return_value", "record"]],
    })),
  ],
  runs: Array.from({ length: 200 }, (_, n) => ({
    pk: 500 + n,
    dagId: DAG,
    runId: `day_${n}`,
    at: Date.UTC(2026, 0, n + 1) / 1000,
    kind: 0,
  })),
};

export function benchDetector(): void {
  const row = table(
    "What changed, on generated series",
    "Rule",
    "Precision",
    "Recall",
    "F1",
    "Uneventful flagged",
    "Awkward flagged",
  );
  const percent = (share: number) => `${(100 * share).toFixed(1)}%`;
  for (const [name, detect] of Object.entries({
    "XCom Browser": ours,
    "z-score above 3 over 14 days": zScore,
  })) {
    const { precision, recall, f1, uneventful, awkward } = score(detect, UNSEEN_SEEDS);
    row(
      name,
      ...[precision, recall, f1].map((share) => share.toFixed(3)),
      percent(uneventful),
      percent(awkward),
    );
  }
}

export async function benchFields(site: Site, browser: Browser, rounds: number): Promise<void> {
  await fill(site.databaseUrl, PLAN);
  const page = await browser.newPage({ viewport: browserOptions.viewport });
  const row = table(
    `200 runs of 50 tasks, beside ${site.label} XComs`,
    "Work",
    "Median",
    "First time",
    "Slowest other request",
  );
  const trials = {
    "The page, until its table shows": untilShown(page, site.url("/dag", { dag: DAG }), "tbody tr", 20),
    "`/api/drift`": request(site.url("/api/drift", { dag: DAG })),
    "`/api/table`, 50 runs of one column": request(
      site.url("/api/table", { dag: DAG, column: "step_7/rows" }),
    ),
    "`/api/xcoms?where=rows<50000`": request(site.url("/api/xcoms", { dag: DAG, where: "rows<50000" })),
  };
  try {
    for (const [name, trial] of Object.entries(trials)) {
      const [timing] = await inTurn([trial], rounds);
      const { slowestWait } = await beside(site.product.child.pid, site.url("/api/health"), trial);
      if (timing) row(name, withSpread(timing), duration(timing.first), duration(slowestWait));
    }
  } finally {
    await page.close();
    await execute(
      site.databaseUrl,
      ["task_instance", "dag_run", "dag"]
        .map((name) => `delete from ${name} where dag_id = '${DAG}'`)
        .join(";"),
    );
  }
}
