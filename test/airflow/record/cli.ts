import { runScript } from "../command";
import { type AirflowHome, createHome, ENGINES, type HomeOptions } from "../home";
import { parseVersion, VERSIONS } from "../install";
import { saveDemoDefinitions } from "./demo-definitions";
import { playFailures } from "./failures";
import { FAILURE_FIXTURES, FIXTURE_NAMES, type FixtureName } from "./fixtures";
import { recordPulls } from "./pulls";
import { saveFixture } from "./save";
import { playNewInstall, playUpgrade, testDags } from "./scenario";

interface Recording extends HomeOptions {
  name: string;
  record(airflow: AirflowHome): Promise<void>;
}

function fixture(name: FixtureName): Recording {
  const version = parseVersion(name.slice(0, name.indexOf("-")));
  return {
    name,
    version,
    engine: ENGINES.find((engine) => name.endsWith(engine)),
    extraDags: testDags(version),
    async record(airflow) {
      await (name.includes("upgraded") ? playUpgrade : playNewInstall)(airflow);
      await saveFixture(name, airflow);
      if (name === "3.1-postgres") await saveDemoDefinitions(airflow);
    },
  };
}

const RECORDINGS: Recording[] = [
  ...FIXTURE_NAMES.map(fixture),
  ...FAILURE_FIXTURES.map((name) => ({
    name,
    version: parseVersion(name.slice(0, name.indexOf("-"))),
    extraDags: ["planted", "planted_code"],
    env: { AIRFLOW__CORE__MIN_SERIALIZED_DAG_UPDATE_INTERVAL: "0" },
    record: (airflow: AirflowHome) => playFailures(airflow).then(() => saveFixture(name, airflow)),
  })),
  ...VERSIONS.map((version) => {
    const name = version.replace(/\.\d+$/, "-pulls");
    return { name, version, extraDags: ["pull_calls"], record: recordPulls };
  }),
];

function findRecording(name: string): Recording {
  const recording = RECORDINGS.find((known) => known.name === name);
  if (recording) return recording;
  const names = RECORDINGS.map((known) => known.name).join(", ");
  throw new Error(`There is no fixture named ${name}. Choose from ${names}.`);
}

let airflow: AirflowHome | undefined;

async function main(): Promise<void> {
  const asked = process.argv.slice(2).map(findRecording);
  for (const recording of asked.length > 0 ? asked : RECORDINGS) {
    console.log(`Recording ${recording.name}`);
    airflow = await createHome(recording);
    await recording.record(airflow).finally(airflow.stop);
  }
}

await runScript(main, () => airflow?.stop());
