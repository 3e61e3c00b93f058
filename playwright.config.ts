import { defineConfig } from "@playwright/test";
import { browserOptions } from "./test/support/browser";

export default defineConfig({
  testDir: "e2e",
  outputDir: "test-results/e2e",
  testMatch: /e2e\/[^/]+\.spec\.ts$/,
  // One worker, so that the specs share their products.
  workers: 1,
  timeout: 60_000,
  expect: { timeout: 15_000 },
  forbidOnly: true,
  reporter: "list",
  use: browserOptions,
});
