import { defineConfig } from "@playwright/test";
import { browserOptions } from "../support/browser";

export default defineConfig({
  testDir: "../../e2e/live",
  outputDir: "../../test-results/live",
  workers: 1,
  // A failure ends the worker, and the next test would start another Airflow.
  maxFailures: 1,
  timeout: 600_000,
  expect: { timeout: 30_000 },
  forbidOnly: true,
  reporter: "list",
  use: { ...browserOptions, actionTimeout: 60_000 },
});
