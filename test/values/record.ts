import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type AirflowVersion, installAirflow } from "../airflow/install";

async function record(version: AirflowVersion, script: string, fixture: string): Promise<void> {
  const python = join(await installAirflow(version), "bin", "python");
  const home = mkdtempSync(join(tmpdir(), "xcom-values-"));
  const airflow = { AIRFLOW_HOME: home, AIRFLOW__CORE__ALLOWED_DESERIALIZATION_CLASSES: "__main__.*" };
  try {
    const env = { ...process.env, ...airflow, TZ: "UTC" };
    execFileSync(python, [join(import.meta.dirname, script), fixture], { env, stdio: "inherit" });
    console.log(`Recorded ${fixture}`);
  } finally {
    rmSync(home, { recursive: true });
  }
}

for (const version of ["2.11.2", "3.1.8", "3.4.1"] as const) {
  await record(version, "generate.py", `lib/values/fixtures/airflow-${version}.json`);
}
await record("3.1.8", "offload.py", "lib/store/fixtures/objects.json");
