/** Imports point one way, and no folders form a cycle. Biome finds cycles of files, and knip dead exports. */
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** What each top folder may import besides itself. */
const ALLOWED: Record<string, string[]> = {
  lib: [],
  db: ["lib"],
  rest: ["lib"],
  features: ["lib"],
  components: ["features", "lib"],
  app: ["components", "features", "lib"],
  demo: ["db", "features", "lib"],
  bin: ["db", "demo", "features", "lib", "rest"],
};

/** A folder two deep, such as `features/grid`, or a loose file of a top folder. */
const partOf = (path: string) =>
  path
    .replace(/\.tsx?$/, "")
    .split("/")
    .slice(0, 2)
    .join("/");

const faults: string[] = [];
const uses = new Map<string, Map<string, string>>();

for (const [top, allowed] of Object.entries(ALLOWED)) {
  for (const name of readdirSync(top, { recursive: true, encoding: "utf8" })) {
    const file = join(top, name);
    if (!/\.tsx?$/.test(file) || /\.test\.ts$|\/fixtures\//.test(file)) continue;
    const text = readFileSync(file, "utf8");
    if (file.endsWith("/operations.ts") && !text.includes('import "server-only"'))
      faults.push(`${file} lacks server-only.`);
    for (const [, given = ""] of text.matchAll(
      /(?:from |import\()"((?:\.\.?|@)\/[^"]+)(?<!package\.json)"/g,
    )) {
      const target = given.startsWith("@/") ? given.slice(2) : join(dirname(file), given);
      if (![top, ...allowed].includes(target.split("/")[0] ?? ""))
        faults.push(`${file} may not import ${target}.`);
      const [from, to] = [partOf(file), partOf(target)];
      if (from !== to) uses.getOrInsert(from, new Map()).set(to, `${file} → ${target}`);
    }
  }
}

const cleared = new Set<string>();

function visit(part: string, path: [part: string, step: string][]): void {
  const start = path.findIndex(([earlier]) => earlier === part);
  if (start >= 0)
    faults.push(
      `A cycle: ${path
        .slice(start)
        .map(([, step]) => step)
        .join(", ")}`,
    );
  if (start >= 0 || cleared.has(part)) return;
  for (const [next, step] of uses.get(part) ?? []) visit(next, [...path, [part, step]]);
  cleared.add(part);
}

for (const part of uses.keys()) visit(part, []);
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
