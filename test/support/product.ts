import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { NO_CLOUD } from "./no-cloud";
import { ROOT } from "./servers/process";

export interface Launched {
  child: ChildProcess;
  /** Everything it has printed. */
  output(): string;
  exitCode: Promise<number | null>;
}

export interface Product extends Launched {
  url: string;
  stop(): Promise<void>;
}

/** Runs the built `xcom-browser` command, free of this shell's own settings for it and for Airflow. */
export function launch(
  args: string[],
  env: Record<string, string> = {},
  command = join(ROOT, "dist", "cli.js"),
): Launched {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(XCOM_BROWSER|AIRFLOW)_/.test(name));
  const child = spawn(process.execPath, [command, ...args], {
    env: { ...Object.fromEntries(inherited), NODE_ENV: "production", ...NO_CLOUD, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      output += chunk;
    });
  }
  const kill = () => child.kill();
  process.once("exit", kill);
  const exitCode = once(child, "close").then(([code]) => {
    process.off("exit", kill);
    return code;
  });
  return { child, output: () => output, exitCode };
}

/** Serves on a free loopback port, and resolves once it says that it is ready. */
export async function startProduct(
  args: string[],
  env: Record<string, string> = {},
  command?: string,
): Promise<Product> {
  const launched = launch(["--port", "0", ...args], env, command);
  const { child, output, exitCode } = launched;
  const url = await new Promise<string>((resolve, reject) => {
    child.stdout?.on("data", () => {
      const address = /ready at (\S+)\n/.exec(output())?.[1];
      if (address) resolve(address);
    });
    exitCode.then(() => reject(new Error(`xcom-browser ended before it was ready:\n${output()}`)));
  });
  return {
    ...launched,
    url,
    async stop() {
      child.kill();
      await exitCode;
    },
  };
}
