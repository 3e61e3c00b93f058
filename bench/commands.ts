import { createHome } from "@/test/airflow/home";
import { launch } from "@/test/support/product";
import { run } from "@/test/support/servers/process";
import type { Trial } from "./measure";
import { inTurn, table, timed, withSpread } from "./measure";
import { FAILED, landmarks } from "./scenarios";
import type { Site } from "./site";

/** From the start of the process to its end. */
export const command =
  (args: string[], env: Record<string, string> = {}): Trial =>
  () =>
    timed(async () => {
      const { exitCode, output } = launch(args, env);
      const code = await exitCode;
      const hasFinding = code === 1 && ["drift", "why"].includes(args[0] ?? "");
      if (code !== 0 && !hasFinding) throw new Error(`${args.join(" ")}: ${output()}`);
    });

/** Beside Airflow's own Python reading the same value. */
export async function benchCommands(site: Site, rounds: number): Promise<void> {
  const { dagId, runId } = landmarks(site.plan).largest;
  const airflow = await createHome({
    engine: "sqlite",
    env: { AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: site.databaseUrl },
  });
  const ours = (...args: string[]) => command([...args, "--database-url", site.databaseUrl]);
  const trials = {
    "Node with an empty script": () => timed(() => run(process.execPath, ["-e", ""])),
    "`get --run`": ours("get", dagId, "load", "--run", runId),
    "`get`, the last run": ours("get", dagId, "load"),
    "Airflow in Python, the same value": () =>
      timed(() => airflow.python("get_xcom.py", [dagId, runId, "load"])),
    "`list`, 50 rows": ours("list", "--dag", dagId, "--limit", "50"),
    "`drift`": ours("drift", dagId),
    "`why`": ours("why", FAILED.dag, FAILED.run),
  };
  const row = table(`Commands, ${site.label} XComs`, "Work", "Median");
  const timings = await inTurn(Object.values(trials), rounds).finally(airflow.stop);
  for (const [at, name] of Object.keys(trials).entries())
    row(name, ...timings.slice(at, at + 1).map(withSpread));
}
