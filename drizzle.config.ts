import { defineConfig } from "drizzle-kit";

// Generates the demo's migrations. It names no database, so drizzle-kit can never touch Airflow's.
export default defineConfig({
  dialect: "postgresql",
  schema: ["./db/schema/airflow.ts", "./db/schema/assets.ts"],
  out: "./demo/migrations",
});
