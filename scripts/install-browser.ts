import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { chromium } from "playwright";
import { chromiumPath } from "@/test/support/browser";

const run = (command: string, ...args: string[]) => execFileSync(command, args, { stdio: "inherit" });

if (!chromiumPath() && !existsSync(chromium.executablePath())) {
  console.log("Installing Chromium for the browser tests.");
  // Debian's package brings the libraries it needs, which a bare container lacks.
  if (process.getuid?.() === 0 && existsSync("/etc/debian_version") && !existsSync("/etc/lsb-release")) {
    run("apt-get", "update", "-qq");
    run("apt-get", "install", "-y", "-qq", "--no-install-recommends", "chromium-headless-shell");
  } else {
    run("npx", "playwright", "install", "chromium");
  }
}
