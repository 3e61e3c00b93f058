import { join } from "node:path";
import { createHome } from "@/test/airflow/home";
import { ROOT, run } from "@/test/support/servers/process";
import { inTurn, table, timed, withSpread } from "./measure";
import { landmarks } from "./scenarios";
import type { Site } from "./site";

const CLI = join(ROOT, "dist", "cli.js");

/** Each from the start of its process to its end, beside Airflow's own Python reading the same value. */
export async function benchCommands(site: Site, rounds: number): Promise<void> {
  const { dagId, runId } = landmarks(site.plan).largest;
  const airflow = await createHome({
    engine: "sqlite",
    env: { AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: site.databaseUrl },
  });
  const ours =
    (...args: string[]) =>
    () =>
      timed(() =>
        // `drift` exits with 1 for a finding.
        run(process.execPath, [CLI, ...args, "--database-url", site.databaseUrl]).catch(
          (error) => (args[0] === "drift" && error.code === 1) || Promise.reject(error),
        ),
      );
  const trials = {
    "Node with an empty script": () => timed(() => run(process.execPath, ["-e", ""])),
    "`get --run`": ours("get", dagId, "load", "--run", runId),
    "`get`, the last run": ours("get", dagId, "load"),
    "Airflow in Python, the same value": () =>
      timed(() => airflow.python("get_xcom.py", [dagId, runId, "load"])),
    "`list`, 50 rows": ours("list", "--dag", dagId, "--limit", "50"),
    "`drift`": ours("drift", dagId),
    "`why`, a run without a failure": ours("why", dagId, runId),
  };
  const row = table(`Commands, ${site.label} XComs`, "Work", "Median");
  const timings = await inTurn(Object.values(trials), rounds).finally(airflow.stop);
  for (const [at, name] of Object.keys(trials).entries())
    row(name, ...timings.slice(at, at + 1).map(withSpread));
}
