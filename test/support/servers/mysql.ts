import { randomBytes } from "node:crypto";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir, userInfo } from "node:os";
import path from "node:path";
import { createConnection } from "mysql2/promise";
import { type DatabaseServer, findProgram, freePort, ROOT, run, startService } from "./process";

const CONDA_PREFIX = path.join(ROOT, ".cache/mysql");

async function findMysqld(): Promise<string> {
  const onPath = findProgram("mysqld");
  // MariaDB installs a `mysqld` too, and stores JSON differently.
  if (onPath && /Ver 8\./.test(await run(onPath, ["--version"]))) return onPath;

  const cached = path.join(CONDA_PREFIX, "bin/mysqld");
  const isInstalled = await run(cached, ["--version"]).then(Boolean, () => false);
  if (isInstalled) return cached;

  const micromamba = findProgram("micromamba");
  if (!micromamba) {
    throw new Error("No MySQL 8 found. Put its `mysqld` on PATH, or install micromamba to have it fetched.");
  }
  console.error("Installing MySQL 8 from conda-forge into .cache/mysql");
  const packages = ["mysql-server=8", "mysql-client=8"];
  await run(micromamba, ["create", "-y", "-q", "-p", CONDA_PREFIX, "-c", "conda-forge", ...packages]);
  return cached;
}

/** A throwaway MySQL 8 with one empty database, `airflow`. `settings` are `name=value` pairs for the server. */
export async function startMysql(settings: string[] = []): Promise<DatabaseServer> {
  const mysqld = await findMysqld();
  const folder = await mkdtemp(path.join(tmpdir(), "xcom-mysql-"));
  const socket = path.join(folder, "mysql.sock");
  const common = [
    "--no-defaults",
    `--user=${userInfo().username}`,
    `--datadir=${path.join(folder, "data")}`,
    "--innodb-flush-method=nosync",
    "--innodb-doublewrite=OFF",
    "--innodb-redo-log-capacity=16M",
    "--performance-schema=OFF",
    "--skip-log-bin",
  ];
  await run(mysqld, [...common, "--initialize-insecure"]);

  const password = randomBytes(12).toString("hex");
  const initFile = path.join(folder, "init.sql");
  await writeFile(
    initFile,
    `ALTER USER root@localhost IDENTIFIED BY '${password}';\nCREATE DATABASE airflow CHARACTER SET utf8mb4;\n`,
  );
  const port = await freePort();
  const flags = ["bind-address=127.0.0.1", `port=${port}`, `socket=${socket}`, "mysqlx=OFF", ...settings];
  const server = startService(
    mysqld,
    [...common, `--init-file=${initFile}`, ...flags.map((flag) => `--${flag}`)],
    { logFile: path.join(folder, "server.log") },
  );
  const login = { socketPath: socket, user: "root", password, database: "airflow" };
  await server.until("MySQL", async () => (await createConnection(login)).end(), 60_000);

  return {
    url: `mysql://root:${password}@127.0.0.1:${port}/airflow`,
    binDir: path.dirname(mysqld),
    socket,
    async stop() {
      await server.stop();
      await rm(folder, { recursive: true, force: true });
    },
  };
}
