import { type ChildProcess, spawn } from "node:child_process";
import { getPriority, setPriority } from "node:os";
import { AppError, cancelled, type Outcome, problemOf } from "../errors";
import type { Problem } from "../problem";
import { singleton } from "../singleton";
import type { StoredValue } from "../values/decode";
import { type Chunks, chunksOf } from "../values/stream";
import { Gate } from "../work/gate";
import { workerPath } from "../workers";
import type { Jobs } from "./jobs";

const TIME_LIMIT_MS = 20_000;
const UNCAUGHT_ERROR = 1;
const IDLE_MS = 15_000;
/** After a value this large the process is ended, which hands its memory back at once. */
const HEAVY_BYTES = 4 * 2 ** 20;
const SMALL_BYTES = 512 * 2 ** 10;

/** A whole value in hand, or the way to read one that may be large. */
type Sent = { bytes: Uint8Array } | (() => Chunks);

const TOO_COSTLY = {
  code: "value_too_costly",
  message: "Decoding this value takes too much memory or time. Download it as stored instead.",
} as const;
const DID_NOT_RUN = {
  code: "internal",
  message: "The decoding process did not run. Rebuild or reinstall XCom Browser.",
} as const;

/** A process and not a thread: a thread that runs out of memory can take the server with it. */
class Decoder {
  readonly gate = new Gate(1);
  private child?: ChildProcess;
  private idle?: NodeJS.Timeout;

  /** `heap` and `all` are megabytes of memory. */
  constructor(private readonly limits: { heap: number; all: number; niceness: number }) {}

  private start(): ChildProcess {
    const { heap, all } = this.limits;
    const child = spawn(
      process.execPath,
      [`--max-old-space-size=${heap}`, "--max-semi-space-size=2", workerPath("decoder"), String(all)],
      {
        serialization: "advanced",
        stdio: ["ignore", "ignore", "ignore", "ipc"],
      },
    );
    child.on("error", (error) => console.error(error));
    // On a busy machine the server's short answers go first.
    if (child.pid) setPriority(child.pid, Math.max(getPriority(), this.limits.niceness));
    child.unref();
    child.channel?.unref();
    return child;
  }

  private stop(): void {
    this.child?.kill("SIGKILL");
    this.child = undefined;
  }

  /** Only inside its gate. A large value is passed on as it is read, so that the server never holds it. */
  async ask(
    name: string,
    value: Sent,
    options: unknown[],
    signal: AbortSignal | undefined,
  ): Promise<Outcome<unknown>> {
    clearTimeout(this.idle);
    const child = this.child?.connected ? this.child : this.start();
    this.child = child;
    let size = 0;
    try {
      for await (const chunk of typeof value === "function" ? value() : chunksOf(value.bytes)) {
        size += chunk.length;
        await new Promise((sent) => child.send({ chunk }, sent));
      }
      if (signal?.aborted) throw cancelled();
    } catch (error) {
      this.stop();
      throw error;
    }
    if (!child.connected) return { ok: false, error: DID_NOT_RUN };
    return new Promise((resolve) => {
      const settle = (outcome: Outcome<unknown>) => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", leave);
        child.off("message", settle).off("exit", giveUp);
        this.idle = setTimeout(() => this.stop(), IDLE_MS).unref();
        if (size > HEAVY_BYTES) this.stop();
        resolve(outcome);
      };
      const end = (error: Problem) => {
        this.stop();
        settle({ ok: false, error });
      };
      const giveUp = (exitCode?: number | null) =>
        end(exitCode === UNCAUGHT_ERROR ? DID_NOT_RUN : TOO_COSTLY);
      const leave = () => end(problemOf(cancelled()));
      const timer = setTimeout(giveUp, TIME_LIMIT_MS);
      signal?.addEventListener("abort", leave);
      child.on("message", settle).on("exit", giveUp).send({ name, options });
    });
  }
}

/** Two, so that a small value never waits for a large one. A 20 MB list of records takes up to 290 MB. */
const decoders = singleton("decoders", () => ({
  small: new Decoder({ heap: 32, all: 150, niceness: 0 }),
  large: new Decoder({ heap: 200, all: 330, niceness: 10 }),
}));

type Options<Name extends keyof Jobs> =
  Parameters<Jobs[Name]> extends [StoredValue, ...infer Rest] ? Rest : never;

/**
 * Runs a job in a decoding process. A value that may be large is given as a function, which is called only when its
 * turn comes, so that waiting requests hold none in memory.
 */
export function runJob<Name extends keyof Jobs>(
  signal: AbortSignal | undefined,
  name: Name,
  value: Sent,
  ...options: Options<Name>
): ReturnType<Jobs[Name]> {
  const runIn = (decoder: Decoder) =>
    decoder.gate.run({ signal }, () => decoder.ask(name, value, options, signal));
  async function run() {
    const first =
      typeof value !== "function" && value.bytes.length <= SMALL_BYTES
        ? await runIn(decoders.small)
        : undefined;
    // A small value may expand.
    const outcome =
      first && (first.ok || first.error.code !== TOO_COSTLY.code) ? first : await runIn(decoders.large);
    if (outcome.ok) return outcome.value;
    throw new AppError(
      outcome.error.code,
      outcome.error.message,
      outcome.error.code === "bad_parameter" ? 400 : 422,
      outcome.error.parameter,
    );
  }
  return run() as ReturnType<Jobs[Name]>;
}
