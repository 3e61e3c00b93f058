import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { build } from "esbuild";
import manifest from "../package.json";

const WORKER_SUFFIX = ".worker.ts";

/** Bundles what runs outside Next: the command and every `*.worker.ts`, with all their libraries but PGlite. */
export default async function bundle(): Promise<void> {
  const workers = ["db", "lib", "demo"]
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, String(file))))
    .filter((file) => file.endsWith(WORKER_SUFFIX))
    .map((file) => ({ in: file, out: `workers/${basename(file, WORKER_SUFFIX)}` }));
  const { outputFiles } = await build({
    entryPoints: [{ in: "bin/cli.ts", out: "cli" }, ...workers],
    outdir: "dist",
    bundle: true,
    splitting: true,
    external: Object.keys(manifest.dependencies),
    platform: "node",
    mainFields: ["module", "main"],
    format: "esm",
    target: "node26",
    // Libraries in CommonJS load Node's own modules with it.
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
    },
    write: false,
  });
  // A product may be running from these files.
  for (const { path, contents } of outputFiles) {
    if (existsSync(path) && readFileSync(path).equals(contents)) continue;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, contents, { mode: 0o755 });
  }
}
