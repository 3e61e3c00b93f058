import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    include: ["**/*.test.ts"],
    exclude: ["node_modules", ".next", ".airflow", ".cache", "dist"],
    globalSetup: "scripts/bundle.ts",
    // A zone far from UTC, so that a time read as local shows up as a failure.
    env: { TZ: "Asia/Seoul" },
    testTimeout: 60_000,
    hookTimeout: 180_000,
  },
});
