import { defineConfig } from "@playwright/test";
import { browserOptions } from "./test/support/browser";

export default defineConfig({
  testDir: "e2e",
  outputDir: "test-results/e2e",
  testMatch: /e2e\/[^/]+\.spec\.ts$/,
  // Two leave a core idle while tests wait. Each worker starts its own products, so more cost what they save.
  workers: 3,
  timeout: 120_000,
  expect: { timeout: 15_000 },
  forbidOnly: true,
  reporter: "list",
  use: browserOptions,
});
