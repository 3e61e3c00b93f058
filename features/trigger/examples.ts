import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import type { Context } from "@/lib/operations/operation";
import { singleton } from "@/lib/singleton";
import { packageRoot } from "@/lib/workers";

export interface Example {
  dagId: string;
  teaches: string;
  source: string;
}

/** The order in which they build on one another. Any other follows. */
const READING_ORDER = [
  "dag_xcom",
  "01_xcoms",
  "02_xcom",
  "price_tracking",
  "pull_options",
  "payload_sizes",
  "value_types",
  "fan_out",
];

/** Each file is named after its DAG, and its first description is the DAG's. */
export async function readExamples(): Promise<Example[]> {
  const folder = join(/* turbopackIgnore: true */ packageRoot(), "examples", "dags");
  const found = (await readdir(folder))
    .filter((name) => name.endsWith(".py"))
    .map((name) => name.slice(0, -3));
  return Promise.all(
    [...new Set([...READING_ORDER, ...found])].map(async (dagId) => {
      const source = await readFile(join(/* turbopackIgnore: true */ folder, `${dagId}.py`), "utf8");
      return { dagId, source, teaches: /description="(.+)"/.exec(source)?.[1] ?? "" };
    }),
  );
}

const installedFor = singleton(
  "has examples",
  () => new LRUCache<string, Promise<boolean>>({ max: 1000, ttl: 60_000 }),
);

/** Going by the first of them. Every page asks, so the answer is kept for a minute. */
export function hasExamples({ source, viewer }: Context): Promise<boolean> {
  const name = `${source.rights} ${viewer.name}`;
  const ask = () =>
    source.dags({ ids: READING_ORDER.slice(0, 1), current: true, limit: 1 }).then(
      (dags) => dags.length > 0,
      () => false,
    );
  const answer = installedFor.get(name) ?? ask();
  installedFor.set(name, answer, { noUpdateTTL: true });
  return answer;
}
