import { findProgram } from "./servers/process";

/** An installed Chromium, for choice the headless shell, which takes a third less time. Without one, Playwright uses the one it downloads. */
export const chromiumPath = (): string | undefined =>
  process.env.CHROMIUM_PATH ??
  ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
    .map((name) => findProgram(name))
    .find(Boolean);

export const browserOptions = {
  viewport: { width: 1440, height: 900 },
  // Far from UTC and from the server's zone, so that a shifted time fails a test.
  timezoneId: "America/Los_Angeles",
  permissions: ["clipboard-read", "clipboard-write"],
  launchOptions: { executablePath: chromiumPath() },
};
