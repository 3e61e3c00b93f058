import { parseDatabaseUrl } from "@/db/database-url";
import { postgresPool } from "@/db/drivers/postgres";
import { fullDisk } from "@/lib/disk";
import { getConfig } from "@/lib/settings";

/** Write access to the embedded database, over the one connection that the product's reads use too. */
export function demoDatabase() {
  const { demo, databaseUrl } = getConfig();
  const address = parseDatabaseUrl(databaseUrl);
  if (!demo || address.engine !== "postgres") throw new Error("Only the demo's database may be written.");
  return postgresPool(address, true);
}

const WATCH_MS = 1000;

async function requireRoom(): Promise<void> {
  const { dataDir } = getConfig();
  const full = dataDir && (await fullDisk(dataDir));
  if (full) throw full;
}

/** PGlite stops answering for good when a write finds the disk full. So none is begun then, and none is waited for. */
export async function whileThereIsRoom<T>(write: () => Promise<T>): Promise<T> {
  await requireRoom();
  let watch: NodeJS.Timeout | undefined;
  const filled = new Promise<never>((_, reject) => {
    watch = setInterval(() => requireRoom().catch(reject), WATCH_MS);
  });
  try {
    return await Promise.race([write(), filled]);
  } catch (error) {
    await requireRoom();
    throw error;
  } finally {
    clearInterval(watch);
  }
}
