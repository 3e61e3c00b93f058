import type { LogBytes } from "@/lib/airflow/control";
import type { TaskRef } from "@/lib/airflow/xcom";
import type { LogLine } from "@/lib/logs/models";
import { NEWLINE } from "@/lib/logs/parse";
import { type Block, blocksAfter } from "./blocks";
import { logChanged, markOf, stillHolds } from "./bytes";
import { mayHoldSecret } from "./mask";
import { onScreen, plainLine } from "./text";
import { type Reading, shownRecords } from "./window";

/** A block that is parsed is smaller, so that other requests are served in between. */
const BLOCK_BYTES = { parsed: 2 ** 17, stored: 2 ** 20 };

export interface DownloadOptions extends Omit<Reading, "level"> {
  /** `file` is the log as stored; `text` is one readable line for each record. */
  format: "file" | "text";
}

async function* piecesOf(log: LogBytes, options: DownloadOptions): AsyncGenerator<Uint8Array> {
  const { format, masker, signal } = options;
  const staysAsStored = async (block: Block) =>
    format === "file" && !(masker && (await mayHoldSecret(log, block, masker, signal)));
  const mark = await markOf(log);
  for await (const block of blocksAfter(log, 0, BLOCK_BYTES.stored)) {
    if (await staysAsStored(block)) yield block.bytes;
    else
      for await (const part of blocksAfter({ ...log, size: block.end }, block.start, BLOCK_BYTES.parsed))
        yield (await staysAsStored(part)) ? part.bytes : render(log, part, options);
  }
  // The client has most of the file by now, so only a broken connection can tell it.
  if (!(await stillHolds(log, mark))) throw logChanged();
}

/** Every line, read only as fast as the client takes it. The stream closes the log. */
export function downloadLog(log: LogBytes, options: DownloadOptions): ReadableStream<Uint8Array> {
  const pieces = piecesOf(log, options);
  return new ReadableStream(
    {
      async pull(controller) {
        try {
          const { done, value } = await pieces.next();
          if (!done) return controller.enqueue(value);
          controller.close();
        } catch (error) {
          controller.error(error);
        }
        await log.close();
      },
      cancel: () => log.close(),
    },
    { highWaterMark: 0 },
  );
}

export function downloadName({ dagId, runId, taskId, mapIndex }: TaskRef, tryNumber: number): string {
  const parts = [dagId, runId, taskId, ...(mapIndex < 0 ? [] : [mapIndex]), `try${tryNumber}`];
  return `${parts.join("-").replace(/[^\w.-]/g, "_")}.log`;
}

async function render(log: LogBytes, block: Block, { format, ...reading }: DownloadOptions): Promise<Buffer> {
  const { bytes, start, end } = block;
  const shown = await shownRecords(log, block, reading);
  if (format === "text") return Buffer.from(shown.map((line) => `${plainLine(onScreen(line))}\n`).join(""));
  if (!shown.some((line) => line.masked)) return bytes;
  return Buffer.concat(
    shown.map((line, index) => {
      const stored = bytes.subarray(line.offset - start, (shown[index + 1]?.offset ?? end) - start);
      if (!line.masked) return stored;
      // A piece of a very long line has no end of its own.
      const ending = stored.at(-1) === NEWLINE ? "\n" : "";
      return Buffer.from(rewrite(line, stored.toString("latin1", 0, 2) === '{"') + ending);
    }),
  );
}

/** A masked record in the format of its neighbours. */
function rewrite(line: LogLine, structured: boolean): string {
  const { time, level, origin, message, fields } = line;
  if (!time) return plainLine(line);
  if (structured) return JSON.stringify({ timestamp: time, level, event: message, logger: origin, fields });
  return `[${time}] ${origin ? `{${origin}} ` : ""}${level ? `${level.toUpperCase()} - ` : ""}${message}`;
}
