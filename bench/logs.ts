/** `npm run bench:logs`: a 1 GB log against a 10 KB one. Needs Linux, for the server's peak memory, and 1 GB of disk. */

import { open, readFile } from "node:fs/promises";
import { chromium } from "@playwright/test";
import type { LogMatches, LogPage } from "@/features/logs/models";
import { logParams } from "@/lib/links";
import { withParams } from "@/lib/url";
import { browserOptions } from "@/test/support/browser";
import { startOnFixture } from "@/test/support/test";
import { duration, inTurn, ratio, request, table, timed, untilShown, withSpread } from "./measure";

const REPEATS = 15;
const LAST_LINE = "the last line";
const record = (event: string) =>
  `${JSON.stringify({ timestamp: "2026-11-01T00:00:00.000000Z", level: "info", event, logger: "task.stdout" })}\n`;

const product = await startOnFixture("3.4-sqlite");
const browser = await chromium.launch(browserOptions.launchOptions);
const get = async <T>(path: string): Promise<T> => (await fetch(product.url + path)).json();

/** Replaces a recorded task's log with one of about this size. */
async function writeLog(
  taskId: string,
  bytes: number,
  runId = "manual__2026-11-01T00:00:00+00:00",
): Promise<string> {
  const query = withParams(
    "",
    logParams({
      dagId: "dag_xcom",
      runId,
      taskId,
      mapIndex: -1,
    }),
  ).slice(1);
  const location = (await get<LogPage>(`/api/logs?${query}`)).source?.location ?? "";
  const recorded = await readFile(location);
  const file = await open(location, "w");
  await file.write(record("a needle"));
  for (let written = 0, row = 0; written < bytes;) {
    const lines = Array.from({ length: bytes < 1e6 ? 70 : 7000 }, () =>
      record(`Loaded row ${row++} of the day's readings, status=ok`),
    );
    written += (await file.write(lines.join(""))).bytesWritten;
  }
  await file.write(recorded);
  await file.write(record(LAST_LINE));
  await file.close();
  return query;
}

async function compare(name: string, queries: string[], work: (query: string) => Promise<unknown>) {
  const [small, large] = await inTurn(
    queries.map((query) => () => timed(() => work(query))),
    REPEATS,
  );
  if (small && large)
    console.log(
      `${name}: 10 KB ${withSpread(small)}, 1 GB ${withSpread(large)}, ${ratio(large.median, small.median)}`,
    );
}

async function report(name: string, work: () => Promise<unknown>) {
  const took = await timed(work);
  const peak = /VmHWM:\s*(\d+)/.exec(await readFile(`/proc/${product.child.pid}/status`, "utf8"))?.[1];
  console.log(`${name}: ${duration(took)}, server's peak so far ${Math.round(Number(peak) / 1024)} MB`);
}

try {
  const queries = [await writeLog("baca_sensor", 10_000), await writeLog("ringkas", 1e9, "empty_list")];
  const large = queries[1];
  await compare("API", queries, (query) => get(`/api/logs?${query}`));
  const page = await browser.newPage({ viewport: browserOptions.viewport });
  await compare("Page", queries, async (query) => {
    await page.goto(`${product.url}/logs?${query}`, { waitUntil: "commit" });
    await page.waitForFunction((text) => document.body?.textContent?.includes(text), LAST_LINE);
  });

  const [failed, row] = [
    "dag=dag_xcom&run=empty_list",
    table("A failure at the end of 1 GB", "Work", "Median"),
  ];
  const explaining = {
    API: request(`${product.url}/api/failure?${failed}`),
    Page: untilShown(page, `${product.url}/run?${failed}`, "article", 1, "ZeroDivisionError"),
  };
  for (const [name, trial] of Object.entries(explaining))
    row(name, ...(await inTurn([trial], REPEATS)).map(withSpread));

  await report("Search", async () => {
    let found = 0;
    for (let after: number | null = 0; after !== null;) {
      const answer: LogMatches = await get(`/api/logs/search?${large}&find=needle&after=${after}`);
      found += answer.matches.length;
      after = answer.next;
    }
    if (found !== 1) throw new Error(`Found ${found} matches instead of 1.`);
  });
  const { size } = await get<LogPage>(`/api/logs?${large}`);
  for (const [name, reveal] of Object.entries({ "Download, masked": 0, "Download, revealed": 1 })) {
    await report(name, async () => {
      let received = 0;
      const counter = new WritableStream<Uint8Array>({
        write(chunk) {
          received += chunk.length;
        },
      });
      await (await fetch(`${product.url}/api/logs/download?${large}&reveal=${reveal}`)).body?.pipeTo(counter);
      if (received !== size) throw new Error(`Received ${received} of ${size} bytes.`);
    });
  }
} finally {
  await browser.close();
  await product.stop();
}
