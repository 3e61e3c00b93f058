import { writeFile } from "node:fs/promises";
import path from "node:path";
import postgres from "postgres";
import { ROOT } from "@/test/support/servers/process";
import type { AirflowHome } from "../home";
import { scrubber } from "./save";

/** Keeps for the demo what only Airflow can make: the examples' serialized documents and a Parquet body. */
export async function saveDemoDefinitions(airflow: AirflowHome): Promise<void> {
  const sql = postgres(airflow.databaseUrl, { max: 1 });
  try {
    const dags = await sql`
      select dag_id as "dagId", description, fileloc, timetable_description as "timetableDescription",
        dag_hash as "dagHash", data::text as document, source_code as source
      from dag join dag_tag using (dag_id) join serialized_dag using (dag_id)
        join dag_code using (dag_id, fileloc, dag_version_id)
      where dag_tag.name = 'xcom-example' order by dag_id`;
    const [rest] = await sql`
      select (select filename from log_template order by id desc limit 1) as "logTemplate",
        (select value::text from xcom where task_id = 'push_dataframe') as "dataFrame"`;
    const text = JSON.stringify({ airflowVersion: airflow.version, ...rest, dags }, null, 2);
    const scrub = await scrubber(airflow);
    await writeFile(path.join(ROOT, "demo/fixtures/airflow.json"), `${scrub(text)}\n`);
  } finally {
    await sql.end();
  }
}
