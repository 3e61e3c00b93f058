import { spawnSync } from "node:child_process";
import { runScript } from "./command";
import { pythonTool } from "./install";

await runScript(async () => {
  const ruff = await pythonTool("ruff");
  for (const args of [["check"], ["format", "--check"]]) {
    if (spawnSync(ruff, args, { stdio: "inherit" }).status !== 0) process.exitCode = 1;
  }
});
