import { parseDatabaseUrl } from "@/db/database-url";
import { postgresPool } from "@/db/drivers/postgres";
import { getConfig } from "@/lib/config";

/** Write access to the embedded database, over the one connection that the product's reads use too. */
export function demoDatabase() {
  const { demo, databaseUrl } = getConfig();
  const address = parseDatabaseUrl(databaseUrl);
  if (!demo || address.engine !== "postgres") throw new Error("Only the demo's database may be written.");
  return postgresPool(address, true);
}
