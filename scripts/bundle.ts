import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";

const WORKER_SUFFIX = ".worker.ts";

/** Bundles what runs outside Next: the command and every `*.worker.ts`. */
export default async function bundle(): Promise<void> {
  const workers = ["db", "lib", "demo"]
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, String(file))))
    .filter((file) => file.endsWith(WORKER_SUFFIX))
    .map((file) => ({ in: file, out: `workers/${basename(file, WORKER_SUFFIX)}` }));
  await build({
    entryPoints: [{ in: "bin/cli.ts", out: "cli" }, ...workers],
    outdir: "dist",
    bundle: true,
    splitting: true,
    packages: "external",
    platform: "node",
    format: "esm",
    target: "node20",
  });
}
