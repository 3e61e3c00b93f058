import { Worker } from "node:worker_threads";
import { attempt } from "../errors";
import { JOBS, type Jobs } from "./jobs";

const MAX_RESIDENT_BYTES = Number(process.argv[2]) * 1e6;

// The heap limit does not cover buffers, and a busy thread cannot watch itself.
const WATCHDOG = `setInterval(() => {
  if (process.memoryUsage.rss() > ${MAX_RESIDENT_BYTES}) process.kill(process.pid, "SIGKILL");
}, 10)`;
new Worker(WATCHDOG, { eval: true }).unref();

process.on("message", async ({ name, args }: { name: keyof Jobs; args: unknown[] }) => {
  const job = JOBS[name] as (...args: unknown[]) => Promise<unknown>;
  process.send?.(await attempt(() => job(...args)));
});
