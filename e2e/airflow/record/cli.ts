import { runScript } from "../command";
import { type AirflowHome, createHome, ENGINES } from "../home";
import { parseVersion } from "../install";
import { saveDemoDefinitions } from "./demo-definitions";
import { FIXTURE_NAMES, type FixtureName } from "./fixtures";
import { saveFixture } from "./save";
import { playNewInstall, playUpgrade, testDags } from "./scenario";

let airflow: AirflowHome | undefined;

function parseName(text: string): FixtureName {
  const name = FIXTURE_NAMES.find((known) => known === text);
  if (name) return name;
  throw new Error(`There is no fixture named ${text}. Choose from ${FIXTURE_NAMES.join(", ")}.`);
}

async function record(name: FixtureName): Promise<void> {
  console.log(`Recording ${name}`);
  const version = parseVersion(name.slice(0, name.indexOf("-")));
  const engine = ENGINES.find((known) => name.endsWith(known));
  airflow = await createHome({ version, engine, extraDags: testDags(version) });
  try {
    await (name.includes("upgraded") ? playUpgrade : playNewInstall)(airflow);
    await saveFixture(name, airflow);
    if (name === "3.1-postgres") await saveDemoDefinitions(airflow);
  } finally {
    await airflow.stop();
  }
}

await runScript(
  async () => {
    const asked = process.argv.slice(2).map(parseName);
    for (const name of asked.length > 0 ? asked : FIXTURE_NAMES) await record(name);
  },
  () => airflow?.stop(),
);
