import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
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
