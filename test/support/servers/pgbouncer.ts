import { chmod, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execute } from "../fixtures";
import { findProgram, freePort, startService } from "./process";

/** In transaction mode with one server connection, so that whatever a client leaves behind reaches the next. */
export async function startPgBouncer(databaseUrl: string) {
  const program = findProgram("pgbouncer", ["/usr/sbin"]);
  if (!program) throw new Error("No PgBouncer found. Install it (`apt install pgbouncer`).");
  const url = new URL(databaseUrl);
  const folder = await mkdtemp(join(tmpdir(), "xcom-pgbouncer-"));
  await chmod(folder, 0o755);
  const port = await freePort();
  await writeFile(join(folder, "users"), `"${url.username}" "${url.password}"\n`);
  await writeFile(
    join(folder, "pgbouncer.ini"),
    `[databases]\n* = host=127.0.0.1 port=${url.port}\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = ${port}
unix_socket_dir =\npool_mode = transaction\ndefault_pool_size = 1\nauth_type = scram-sha-256\nauth_file = ${folder}/users\n`,
  );
  const asUser = process.getuid?.() === 0 ? ["-u", "nobody"] : [];
  const service = startService(program, [...asUser, join(folder, "pgbouncer.ini")], {
    logFile: join(folder, "log"),
  });
  url.port = String(port);
  await service.until("PgBouncer", () => execute(url.href, "select 1"), 20_000);
  return { url: url.href, stop: () => service.stop().then(() => rm(folder, { recursive: true })) };
}
