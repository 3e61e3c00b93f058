/** The product against Airflow's own page and API, on the same database. */
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Browser, Page } from "playwright";
import { browserOptions } from "@/test/support/browser";
import { startProduct } from "@/test/support/product";
import type { Rival } from "./airflow";
import {
  duration,
  inTurn,
  ratio,
  request,
  type Trial,
  table,
  timed,
  untilShown,
  withSpread,
} from "./measure";
import { gridScenarios, landmarks } from "./scenarios";
import type { Site } from "./site";

const LOGGED = { dag: "dag_xcom", run: "manual__2026-11-01T00:00:00+00:00", task: "ringkas" };
const LOG_LINES = 400_000;

async function writeLog(logsDir: string): Promise<void> {
  const file = join(
    logsDir,
    `dag_id=${LOGGED.dag}`,
    `run_id=${LOGGED.run}`,
    `task_id=${LOGGED.task}`,
    "attempt=1.log",
  );
  const line = (n: number) =>
    `${JSON.stringify({ timestamp: new Date(1.79e12 + n).toISOString(), level: "info", event: `Loaded row ${n} of the day's readings, ok`, logger: "task.stdout" })}\n`;
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, Array.from({ length: LOG_LINES }, (_, n) => line(n)).join(""));
}

/** As sent, and before any cache. */
async function scriptKilobytes(page: Page, url: string): Promise<number> {
  await page.goto(url, { waitUntil: "networkidle" });
  const scripts = await page.evaluate(() =>
    (performance.getEntriesByType("resource") as PerformanceResourceTiming[])
      .filter(({ name }) => /\.js(\?|$)/.test(name))
      .map((script) => script.encodedBodySize),
  );
  return Math.round(scripts.reduce((sum, size) => sum + size, 0) / 1000);
}

async function demoStart(): Promise<number> {
  const dataDir = await mkdtemp(join(tmpdir(), "xcom-bench-demo-"));
  const trial = async () => {
    let stop = async () => {};
    const elapsed = await timed(async () => {
      const demo = await startProduct(["--data-dir", dataDir]);
      stop = demo.stop;
      await request(`${demo.url}/api/health`)();
    });
    await stop();
    return elapsed;
  };
  const [timing] = await inTurn([trial], 3, 60_000);
  await rm(dataDir, { recursive: true });
  return timing?.median ?? 0;
}

/** `everything` adds the work that does not depend on the size of the table. */
export async function benchVersus(
  site: Site,
  rival: Rival,
  browser: Browser,
  rounds: number,
  everything: boolean,
): Promise<void> {
  const context = await browser.newContext({ viewport: browserOptions.viewport });
  await context.addCookies([{ name: "_token", value: rival.token, url: rival.url }]);
  const [theirPage, ourPage] = [await context.newPage(), await context.newPage()];
  const row = table(
    `Against Airflow ${rival.version}, ${site.label} XComs`,
    "Work",
    "Airflow",
    "XCom Browser",
    "First time",
    "Faster by",
  );
  const compare = async (name: string, theirs: Trial, ours: Trial) => {
    const [a, b] = await inTurn(
      [() => theirs().finally(() => theirPage.goto("about:blank").then(rival.cancelQueries)), ours],
      rounds,
      10_000,
    );
    if (a && b) row(name, withSpread(a), withSpread(b), duration(b.first), ratio(a.median, b.median));
  };

  await compare(
    "Open the grid until 50 values show",
    untilShown(theirPage, `${rival.url}/xcoms`, "[data-testid=xcom-value]", 50),
    untilShown(ourPage, site.url("/"), "tbody tr[data-id]", 50),
  );
  const { largest, small, middle, depth, dump } = landmarks(site.plan);
  const ours = gridScenarios(site.plan);
  const theirs: Record<string, Record<string, string>> = {
    "First page": {},
    Task: { task_id_prefix_pattern: "load" },
    Key: { xcom_key_prefix_pattern: "row_count" },
    Run: { run_id_prefix_pattern: middle.runId },
    "Largest DAG": { dag_display_name_prefix_pattern: largest.dagId },
    "Small DAG": { dag_display_name_prefix_pattern: small.dagId },
    "A page 500,000 rows in": { offset: String(depth > 500_000 ? 500_000 : Math.floor(depth / 2)) },
  };
  for (const [name, params] of Object.entries(theirs)) {
    await compare(
      `List API: ${name}`,
      request(rival.listUrl(params), rival.signedIn),
      request(site.url("/api/xcoms", ours[name])),
    );
  }

  if (everything) {
    const large = (await site.list({ dag: dump.dagId })).rows[0]?.id;
    await compare(
      "Open a 20 MB value",
      untilShown(
        theirPage,
        `${rival.url}/xcoms?dag_display_name_pattern=${dump.dagId}`,
        "[data-testid=xcom-value]",
        1,
        "items",
      ),
      untilShown(
        ourPage,
        site.url("/", { dag: dump.dagId, xcom: large }),
        "[data-testid=value-view]",
        1,
        "lembap",
      ),
    );
    await writeLog(site.logsDir);
    await compare(
      "Open a 54 MB log",
      untilShown(
        theirPage,
        `${rival.url}/dags/${LOGGED.dag}/runs/${LOGGED.run}/tasks/${LOGGED.task}`,
        "body",
        1,
        "Loaded row",
      ),
      untilShown(ourPage, site.url("/logs", LOGGED), "main", 1, `Loaded row ${LOG_LINES - 1}`),
    );
    const [theirSize, ourSize] = [
      await scriptKilobytes(theirPage, `${rival.url}/xcoms`),
      await scriptKilobytes(ourPage, site.url("/")),
    ];
    row(
      "JavaScript for the grid, as sent",
      `${theirSize} KB`,
      `${ourSize} KB`,
      "",
      ratio(theirSize, ourSize),
    );
    const start = await demoStart();
    row(
      "Start: Airflow's API server, the demo",
      duration(rival.startMs),
      duration(start),
      "",
      ratio(rival.startMs, start),
    );
  }
  await context.close();
}
