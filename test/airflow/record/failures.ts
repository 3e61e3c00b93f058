import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { runAt } from "../example-runs";
import type { AirflowHome } from "../home";
import { isAirflow2 } from "../install";
import { migrate, runCommands, startApi, startScheduler } from "../start";
import { triggers } from "./scenario";
/** Two good days of the planted pipelines, a change of code, and a day on which they fail. */
export async function playFailures(airflow: AirflowHome): Promise<void> {
  await migrate(airflow);
  if (!isAirflow2(airflow.version)) await startApi(airflow);
  const scheduler = startScheduler(airflow);
  const day = (date: string, conf?: string) =>
    triggers(airflow, [
      ...["data", "world", "code"].map((name) => runAt(`planted_${name}`, date)),
      runAt("planted_conf", date, conf),
    ]);
  await runCommands(airflow, [
    ...triggers(airflow, [runAt("planted_parent", "01T00:00")]),
    ...day("01T00:00"),
    ...day("02T00:00"),
  ]);

  const file = path.join(airflow.home, "dags", "planted_code.py");
  await writeFile(file, (await readFile(file, "utf8")).replace("round(totals", "rounded(totals"));
  await airflow.airflow(["dags", "reserialize"]);
  await runCommands(airflow, day("03T00:00", '{"batch_size": 0}'));
  await scheduler.stop();
}
