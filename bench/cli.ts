import { cpus, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { chromium } from "playwright";
import { z } from "zod";
import { FIXTURE_NAMES } from "@/test/airflow/record/fixtures";
import { browserOptions } from "@/test/support/browser";
import { startMysql } from "@/test/support/servers/mysql";
import { startPostgres } from "@/test/support/servers/postgres";
import { startRival } from "./airflow";
import { benchApiOnly } from "./api-only";
import { benchCommands } from "./commands";
import { benchCrowd } from "./crowd";
import { benchFeatures } from "./features";
import { benchDetector, benchFields } from "./fields";
import { benchGrowth } from "./growth";
import { benchScans } from "./scans";
import { type Site, startSite } from "./site";
import { benchVersus } from "./versus";

const PARTS = [
  "growth",
  "scans",
  "airflow",
  "api",
  "features",
  "crowd",
  "fields",
  "commands",
  "drift",
] as const;
const list = <T extends z.ZodType>(item: T) => z.preprocess((text) => String(text).split(","), z.array(item));
const schema = z.object({
  fixture: z.enum(FIXTURE_NAMES).default("3.4-postgres"),
  shape: z.enum(["typical", "wide"]).default("typical"),
  sizes: list(z.coerce.number().int().min(10_000)).default([10_000, 10_000_000]),
  parts: list(z.enum(PARTS)).default([...PARTS]),
  rounds: z.coerce.number().int().min(1).default(15),
  /** A superuser's URL on a scratch server, where the filled databases are kept for the next run. */
  server: z.string().optional(),
});
const { values } = parseArgs({
  options: Object.fromEntries(Object.keys(schema.shape).map((name) => [name, { type: "string" }])),
});
const { fixture, shape, sizes, parts, rounds, server: givenServer } = schema.parse(values);
const needsAirflow = parts.some((part) => ["airflow", "api", "features", "crowd"].includes(part));
if (fixture !== "3.4-postgres" && (needsAirflow || parts.includes("commands"))) {
  throw new Error(
    "The newest Airflow runs on --fixture 3.4-postgres only. For another, pass --parts growth,scans.",
  );
}

function startServer() {
  if (givenServer || fixture.endsWith("sqlite")) return undefined;
  return fixture.endsWith("mysql")
    ? startMysql(["innodb-buffer-pool-size=2G"])
    : startPostgres(["shared_buffers=512MB", "max_wal_size=4GB"]);
}

const server = await startServer();
const browser = await chromium.launch(browserOptions.launchOptions);
const sites: Site[] = [];
try {
  console.log(`${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB`);
  for (const xcoms of sizes) {
    console.error(`Preparing ${xcoms.toLocaleString("en")} XComs`);
    sites.push(await startSite({ fixture, shape, xcoms }, givenServer ?? server?.url));
  }
  if (parts.includes("growth")) await benchGrowth(sites, rounds);
  const largest = sites.at(-1);
  if (parts.includes("scans") && largest) await benchScans(largest);
  for (const site of needsAirflow ? sites : []) {
    const rival = await startRival(site);
    try {
      if (parts.includes("airflow")) await benchVersus(site, rival, browser, rounds, site === sites[0]);
      if (parts.includes("api")) await benchApiOnly(site, rival, browser, rounds);
      if (parts.includes("features") && site === largest) await benchFeatures(site, rival, browser);
      if (parts.includes("crowd") && (site === sites[0] || site === largest)) await benchCrowd(site, rival);
    } finally {
      await rival.stop();
    }
  }
  for (const site of parts.includes("fields") ? sites : []) await benchFields(site, browser, rounds);
  for (const site of parts.includes("commands") ? sites : []) await benchCommands(site, rounds);
  if (parts.includes("drift")) benchDetector();
} finally {
  await browser.close();
  for (const site of sites) await site.stop();
  await server?.stop();
}
