import { type ChildProcess, execFile, type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, openSync, readFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

export const ROOT = path.resolve(import.meta.dirname, "../../..");

/** Runs a command to its end and returns what it printed. */
export async function run(command: string, args: string[], options: SpawnOptions = {}): Promise<string> {
  const { cwd, env, uid, gid } = options;
  const settings = { cwd, env, uid, gid, maxBuffer: 256 * 1024 * 1024 };
  return (await promisify(execFile)(command, args, settings)).stdout;
}

export function findProgram(name: string, otherFolders: string[] = []): string | undefined {
  return [...(process.env.PATH ?? "").split(path.delimiter), ...otherFolders]
    .map((folder) => path.join(folder, name))
    .find((file) => existsSync(file));
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export interface Service {
  /** Resolves once `probe` neither throws nor returns false. Rejects with the log's end if the service dies. */
  until(what: string, probe: () => Promise<unknown>, timeoutMs?: number): Promise<void>;
  stop(): Promise<void>;
}

function signalGroup({ pid }: ChildProcess, signal: NodeJS.Signals): void {
  try {
    if (pid) process.kill(-pid, signal);
  } catch {
    // Every process of the group has already ended.
  }
}

/** Starts a server in a process group of its own, so that stopping it also stops its workers. */
export function startService(
  command: string,
  args: string[],
  {
    logFile,
    stopSignal = "SIGTERM",
    ...options
  }: SpawnOptions & { logFile: string; stopSignal?: NodeJS.Signals },
): Service {
  const log = openSync(logFile, "a");
  const child = spawn(command, args, { ...options, detached: true, stdio: ["ignore", log, log] });
  closeSync(log);
  const ended = once(child, "exit");
  const stopOnExit = () => signalGroup(child, stopSignal);
  process.once("exit", stopOnExit);

  return {
    async until(what, probe, timeoutMs = 300_000) {
      const deadline = Date.now() + timeoutMs;
      let failure: unknown;
      while (child.exitCode === null && child.signalCode === null && Date.now() < deadline) {
        try {
          if ((await probe()) !== false) return;
        } catch (error) {
          failure = error;
        }
        await sleep(300);
      }
      const tail = readFileSync(logFile, "utf8").slice(-3000);
      throw new Error(`Gave up waiting for ${what}. Its log ends:\n${tail}`, { cause: failure });
    },
    async stop() {
      process.off("exit", stopOnExit);
      signalGroup(child, stopSignal);
      await Promise.race([ended, sleep(8000, undefined, { ref: false })]);
      signalGroup(child, "SIGKILL");
      await ended;
    },
  };
}

export interface DatabaseServer {
  /** For a superuser, on loopback. */
  url: string;
  /** The folder with the server's programs, such as its dump tool. */
  binDir: string;
  /** The Unix socket: its folder for Postgres, its file for MySQL. */
  socket: string;
  /** Stops the server and deletes its data. */
  stop(): Promise<void>;
}
