import "server-only";
import { parseDatabaseUrl } from "@/db/database-url";
import { postgresPool } from "@/db/drivers/postgres";

/** Write access to the embedded database, over the one connection that the product's reads use too. */
export function demoDatabase({ url }: { url: string }) {
  const address = parseDatabaseUrl(url);
  if (address.engine !== "postgres") throw new Error("The demo's database is Postgres.");
  return postgresPool(address, true);
}
