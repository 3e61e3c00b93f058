/** Builds the command and the app, unless they are already built from these very sources. */

import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import bundle from "./bundle";

const SOURCE_FOLDERS = [
  "app",
  "bin",
  "components",
  "db",
  "demo",
  "examples",
  "features",
  "public",
  "rest",
  "lib",
  "scripts",
];
const SOURCE_FILES = ["package.json", "next.config.ts", "postcss.config.json", "tsconfig.json"];
const STAMP = "dist/sources.sha256";

function sourceDigest(): string {
  const files = SOURCE_FOLDERS.flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((file) => join(folder, String(file))),
  );
  const hash = createHash("sha256");
  for (const file of [...SOURCE_FILES, ...files.sort()]) {
    if (statSync(file).isFile() && !/\.(test\.ts|pyc)$/.test(file))
      hash.update(file).update(readFileSync(file));
  }
  return hash.digest("hex");
}

const digest = sourceDigest();
if (!existsSync(STAMP) || readFileSync(STAMP, "utf8") !== digest) {
  console.error("Building XCom Browser. Later starts skip this step.");
  rmSync("dist", { recursive: true, force: true });
  await bundle();
  const { status } = spawnSync(process.execPath, ["node_modules/next/dist/bin/next", "build"], {
    // Standard output is left to the command that follows.
    stdio: ["ignore", process.stderr, "inherit"],
    env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1" },
  });
  if (status !== 0) process.exit(status ?? 1);
  // Next has traced the files that its server needs, which are a tenth of the package.
  renameSync(".next/standalone", "dist/app");
  cpSync(".next/static", "dist/app/.next/static", { recursive: true });
  cpSync("public", "dist/app/public", { recursive: true });
  writeFileSync(STAMP, digest);
}
