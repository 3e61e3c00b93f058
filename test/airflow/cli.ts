import { parseArgs } from "node:util";
import { runScript } from "./command";
import { type AirflowHome, ENGINES } from "./home";
import { NEWEST, parseVersion } from "./install";
import { startAirflow } from "./start";

let airflow: AirflowHome | undefined;

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: {
      version: { type: "string", default: NEWEST },
      engine: { type: "string", default: "postgres" },
    },
  });
  const version = parseVersion(values.version);
  const engine = ENGINES.find((name) => name === values.engine.trim().toLowerCase());
  if (!engine) throw new Error(`--engine is one of ${ENGINES.join(", ")}.`);

  console.log(`Starting Airflow ${version} on ${engine}`);
  airflow = await startAirflow({ version, engine });
  console.log(`
Airflow is at ${airflow.airflowUrl} (user ${airflow.username}, password ${airflow.password}). To connect:

  export XCOM_BROWSER_AIRFLOW_USERNAME=${airflow.username} XCOM_BROWSER_AIRFLOW_PASSWORD=${airflow.password}
  xcom-browser --database-url ${airflow.databaseUrl} \\
    --airflow-url ${airflow.airflowUrl} --logs-dir ${airflow.logsDir}

In a checkout, write \`npm start --\` for \`xcom-browser\`. Ctrl-C stops Airflow and deletes its data.`);
}

await runScript(main, () => airflow?.stop());
