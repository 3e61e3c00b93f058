import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { DatabaseSync } from "node:sqlite";
import { gzipSync } from "node:zlib";
import { fixturePath } from "@/test/support/fixtures";
import { ROOT, run } from "@/test/support/servers/process";
import type { AirflowHome } from "../home";
import type { Expected } from "./fixtures";
import { STORE_FOLDER, storeSettings } from "./scenario";

export type Scrub = (text: string) => string;

/** Rewrites the recording machine's paths to those of Airflow's container image. */
export async function scrubber({ home, venv, databaseUrl, password }: AirflowHome): Promise<Scrub> {
  const python = (
    await run(path.join(venv, "bin/python"), ["-c", "import sys; print(sys.base_prefix)"])
  ).trim();
  const secrets = [password, new URL(databaseUrl).password].filter(Boolean);
  return (text) => {
    if (secrets.some((secret) => text.includes(secret))) throw new Error("A password reached the recording.");
    return text
      .replaceAll(home, "/opt/airflow")
      .replaceAll(venv, "/home/airflow/.local")
      .replaceAll(`${python}/lib/python`, "/usr/local/lib/python")
      .replaceAll(ROOT, "/opt/xcom-browser");
  };
}

async function dump(airflow: AirflowHome): Promise<string> {
  if (!airflow.databaseServer)
    return airflow.python("dump_sqlite.py", [path.join(airflow.home, "airflow.db")]);
  const { url, binDir, socket } = airflow.databaseServer;
  if (airflow.engine === "mysql") {
    const flags = ["--no-defaults", "--user=root", `--socket=${socket}`, "--hex-blob", "--skip-comments"];
    const env = { ...process.env, MYSQL_PWD: new URL(url).password };
    return run(path.join(binDir, "mysqldump"), [...flags, "airflow"], { env });
  }
  const sql = await run(path.join(binDir, "pg_dump"), ["--inserts", "--no-owner", "--no-privileges", url]);
  // Only psql knows \restrict, and an emptied search path would outlast the restore.
  return sql.replace(/^(\\(un)?restrict |SELECT pg_catalog.set_config\('search_path').*\n/gm, "");
}

async function databaseFile(airflow: AirflowHome, scrub: Scrub): Promise<[name: string, content: Buffer]> {
  const sql = scrub(await dump(airflow));
  if (airflow.engine !== "sqlite") return ["metadata.sql.gz", Buffer.from(sql)];
  // Rebuilt from text, because a path cannot change length inside the binary file.
  const file = path.join(airflow.home, "scrubbed.db");
  const database = new DatabaseSync(file);
  database.exec(`PRAGMA foreign_keys = OFF; ${sql}`);
  database.close();
  return ["airflow.db.gz", await readFile(file)];
}

async function scrubTaskLogs(logsDir: string, scrub: Scrub): Promise<void> {
  for (const name of await readdir(logsDir)) {
    if (!name.startsWith("dag_id=")) await rm(path.join(logsDir, name), { recursive: true });
  }
  for (const entry of await readdir(logsDir, { recursive: true, withFileTypes: true })) {
    const file = path.join(entry.parentPath, entry.name);
    if (entry.isFile()) await writeFile(file, scrub(await readFile(file, "utf8")));
  }
}

async function readExpectations(airflow: AirflowHome): Promise<Expected> {
  const file = path.join(airflow.home, "xcoms.json");
  const store = storeSettings(airflow);
  await airflow.python("read_xcoms.py", [file], {
    ...store,
    AIRFLOW__CORE__ENABLE_XCOM_PICKLING: "True",
    AIRFLOW__CORE__ALLOWED_DESERIALIZATION_CLASSES: "airflow.* harness.*",
  });
  const hasStore = existsSync(path.join(airflow.home, STORE_FOLDER));
  return {
    airflowVersion: airflow.version,
    engine: airflow.engine,
    xcomStore: hasStore ? store.AIRFLOW__COMMON_IO__XCOM_OBJECTSTORAGE_PATH : undefined,
    xcoms: JSON.parse(await readFile(file, "utf8")),
  };
}

/** One XCom to a line, so that a new recording gives a readable diff. */
function formatExpectations({ xcoms, ...head }: Expected): string {
  const lines = xcoms.map((xcom) => JSON.stringify(xcom)).join(",\n");
  return `${JSON.stringify(head).slice(0, -1)},"xcoms":[\n${lines}\n]}\n`;
}

export async function saveFixture(name: string, airflow: AirflowHome): Promise<void> {
  const scrub = await scrubber(airflow);
  await airflow.python("finish_database.py");
  const expected = await readExpectations(airflow);
  const [databaseName, database] = await databaseFile(airflow, scrub);
  await scrubTaskLogs(airflow.logsDir, scrub);

  const pack = (folder: string, archive: string) =>
    run("tar", ["-czf", fixturePath(name, archive), "--owner=0", "--group=0", "-C", airflow.home, folder]);
  await mkdir(fixturePath(name, "."), { recursive: true });
  await writeFile(fixturePath(name, databaseName), gzipSync(database, { level: 9 }));
  await writeFile(fixturePath(name, "expected.json"), scrub(formatExpectations(expected)));
  await pack("logs", "logs.tar.gz");
  if (expected.xcomStore) await pack(STORE_FOLDER, "store.tar.gz");
}
