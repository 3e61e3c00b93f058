import { type ChildProcess, spawn } from "node:child_process";
import pLimit from "p-limit";
import { AppError, type Outcome } from "../errors";
import { singleton } from "../singleton";
import type { StoredValue } from "../values/decode";
import { workerPath } from "../workers";
import type { Jobs } from "./jobs";

const HEAP_MB = 160;
const TIME_LIMIT_MS = 20_000;
const UNCAUGHT_ERROR = 1;
const IDLE_MS = 15_000;
/** After a value this large the process is ended, which hands its memory back at once. */
const HEAVY_BYTES = 1024 * 1024;

interface Decoder {
  child?: ChildProcess;
  idle?: NodeJS.Timeout;
}

const decoder = singleton<Decoder>("value-decoder", () => ({}));
const inTurn = singleton("value-decoder queue", () => pLimit(1));

type Options<Name extends keyof Jobs> =
  Parameters<Jobs[Name]> extends [StoredValue, ...infer Rest] ? Rest : never;

/** A process and not a thread: a thread that runs out of memory can take the server with it. */
function start(): ChildProcess {
  const child = spawn(
    process.execPath,
    [`--max-old-space-size=${HEAP_MB}`, "--max-semi-space-size=2", workerPath("decoder")],
    {
      serialization: "advanced",
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    },
  );
  child.on("error", (error) => console.error(error));
  child.unref();
  child.channel?.unref();
  return child;
}

function stop(): void {
  decoder.child?.kill("SIGKILL");
  decoder.child = undefined;
}

function ask(message: object): Promise<Outcome<unknown>> {
  clearTimeout(decoder.idle);
  const child = decoder.child?.connected ? decoder.child : start();
  decoder.child = child;
  return new Promise((resolve) => {
    const settle = (outcome: Outcome<unknown>) => {
      clearTimeout(timer);
      child.off("message", settle).off("exit", giveUp);
      decoder.idle = setTimeout(stop, IDLE_MS).unref();
      resolve(outcome);
    };
    const giveUp = (exitCode?: number | null) => {
      stop();
      if (exitCode === UNCAUGHT_ERROR)
        return settle({
          ok: false,
          error: {
            code: "internal",
            message: "The decoding process did not run. Rebuild or reinstall XCom Browser.",
          },
        });
      const message = "Decoding this value takes too much memory or time. Download it as stored instead.";
      settle({ ok: false, error: { code: "value_too_costly", message } });
    };
    const timer = setTimeout(giveUp, TIME_LIMIT_MS);
    child.on("message", settle).on("exit", giveUp).send(message);
  });
}

/**
 * Runs a job in the decoding process, one at a time. `load` is called only when its turn comes,
 * so that waiting requests hold no value in memory.
 */
export function runJob<Name extends keyof Jobs>(
  name: Name,
  load: () => StoredValue | Promise<StoredValue>,
  ...options: Options<Name>
): ReturnType<Jobs[Name]> {
  const result = inTurn(async () => {
    const stored = await load();
    const outcome = await ask({ name, args: [stored, ...options] });
    if (stored.bytes.length > HEAVY_BYTES) stop();
    if (!outcome.ok) throw new AppError(outcome.error.code, outcome.error.message, 422);
    return outcome.value;
  });

  return result as ReturnType<Jobs[Name]>;
}
