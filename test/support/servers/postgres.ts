import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { chown, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { type DatabaseServer, findProgram, freePort, run, startService } from "./process";

const DEBIAN_FOLDER = "/usr/lib/postgresql";
const THROWAWAY_SETTINGS = ["fsync=off", "synchronous_commit=off", "full_page_writes=off"];

function findBinDir(): string {
  const versions = existsSync(DEBIAN_FOLDER) ? readdirSync(DEBIAN_FOLDER) : [];
  const newestFirst = versions.sort((a, b) => Number(b) - Number(a));
  const initdb = findProgram(
    "initdb",
    newestFirst.map((version) => path.join(DEBIAN_FOLDER, version, "bin")),
  );
  if (initdb) return path.dirname(realpathSync(initdb));
  throw new Error(
    "No Postgres server found. Install one (`apt install postgresql`) or put `initdb` on PATH.",
  );
}

/** Postgres refuses to run as root. */
async function unprivilegedUser(): Promise<{ uid: number; gid: number } | undefined> {
  if (process.getuid?.() !== 0) return undefined;
  return { uid: Number(await run("id", ["-u", "nobody"])), gid: Number(await run("id", ["-g", "nobody"])) };
}

/** A throwaway Postgres that asks for a password. `settings` are `name=value` pairs for the server. */
export async function startPostgres(settings: string[] = []): Promise<DatabaseServer> {
  const binDir = findBinDir();
  const folder = await mkdtemp(path.join(tmpdir(), "xcom-postgres-"));
  const user = await unprivilegedUser();
  if (user) await chown(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder };

  const password = randomBytes(12).toString("hex");
  await writeFile(path.join(folder, "password"), password);
  const init = "-D data -U postgres -A scram-sha-256 --pwfile password -E UTF8 --no-locale --no-sync";
  await run(path.join(binDir, "initdb"), init.split(" "), options);

  const port = String(await freePort());
  const flags = [...THROWAWAY_SETTINGS, ...settings].flatMap((setting) => ["-c", setting]);
  const server = startService(
    path.join(binDir, "postgres"),
    ["-D", "data", "-h", "127.0.0.1", "-p", port, "-k", folder, ...flags],
    { ...options, logFile: path.join(folder, "server.log"), stopSignal: "SIGINT" },
  );
  await server.until("Postgres", () => run(path.join(binDir, "pg_isready"), ["-h", "127.0.0.1", "-p", port]));

  return {
    url: `postgresql://postgres:${password}@127.0.0.1:${port}/postgres`,
    binDir,
    socket: folder,
    async stop() {
      await server.stop();
      await rm(folder, { recursive: true, force: true });
    },
  };
}
