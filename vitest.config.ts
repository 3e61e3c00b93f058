import { defineConfig } from "vitest/config";
import { NO_CLOUD } from "./test/support/no-cloud.ts";

/** By `--mode`: the tests that need a database server, and those that need a running Airflow. */
const NEEDING: Record<string, string> = { servers: "**/*.server.test.ts", airflow: "**/*.live.test.ts" };
const IGNORED = ["node_modules", ".next", ".airflow", ".cache", "dist"];

export default defineConfig(({ mode }) => ({
  resolve: {
    alias: { "@": import.meta.dirname, "server-only": `${import.meta.dirname}/scripts/server-only.ts` },
  },
  test: {
    include: [NEEDING[mode] ?? "**/*.test.ts"],
    exclude: NEEDING[mode] ? IGNORED : [...IGNORED, ...Object.values(NEEDING)],
    globalSetup: "scripts/bundle.ts",
    // A zone far from UTC, so that a time read as local shows up as a failure.
    env: { TZ: "Asia/Seoul", ...NO_CLOUD },
    ...(!NEEDING[mode] && { maxWorkers: "100%" }),
    testTimeout: 60_000,
    hookTimeout: 300_000,
  },
}));
