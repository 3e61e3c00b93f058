import { defineConfig } from "vitest/config";

const NEEDS_SERVER = "**/*.server.test.ts";
const IGNORED = ["node_modules", ".next", ".airflow", ".cache", "dist"];

export default defineConfig(({ mode }) => ({
  resolve: {
    alias: { "@": import.meta.dirname, "server-only": `${import.meta.dirname}/scripts/server-only.ts` },
  },
  test: {
    include: mode === "servers" ? [NEEDS_SERVER] : ["**/*.test.ts"],
    exclude: mode === "servers" ? IGNORED : [...IGNORED, NEEDS_SERVER],
    globalSetup: "scripts/bundle.ts",
    // A zone far from UTC, so that a time read as local shows up as a failure.
    env: { TZ: "Asia/Seoul" },
    testTimeout: 60_000,
    hookTimeout: 300_000,
  },
}));
