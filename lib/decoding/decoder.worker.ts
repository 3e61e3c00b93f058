import { Worker } from "node:worker_threads";
import { attempt } from "../errors";
import { JOBS, type Jobs } from "./jobs";

const MAX_RESIDENT_BYTES = Number(process.argv[2]) * 1e6;

// The heap limit does not cover buffers, and a busy thread cannot watch itself.
const WATCHDOG = `setInterval(() => {
  if (process.memoryUsage.rss() > ${MAX_RESIDENT_BYTES}) process.kill(process.pid, "SIGKILL");
}, 10)`;
new Worker(WATCHDOG, { eval: true }).unref();

const chunks: Uint8Array[] = [];

process.on("message", async (message: { chunk: Uint8Array } | { name: keyof Jobs; options: unknown[] }) => {
  if ("chunk" in message) return chunks.push(message.chunk);
  const job = JOBS[message.name] as (...args: unknown[]) => Promise<unknown>;
  process.send?.(await attempt(() => job({ bytes: Buffer.concat(chunks.splice(0)) }, ...message.options)));
});
