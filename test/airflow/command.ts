import { constants } from "node:os";

/** Runs a script's work, printing a failure as one message. Ctrl-C exits in a way that stops its servers. */
export async function runScript(work: () => Promise<void>, cleanUp?: () => unknown): Promise<void> {
  for (const signal of ["SIGINT", "SIGTERM"] as const) {
    process.on(signal, async () => {
      await cleanUp?.();
      process.exit(128 + constants.signals[signal]);
    });
  }
  try {
    await work();
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exit(1);
  }
}
