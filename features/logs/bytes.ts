import { createHash } from "node:crypto";
import { open } from "node:fs/promises";
import type { LogBytes } from "@/lib/airflow/control";
import { AppError } from "@/lib/errors";

const MARKED_BYTES = 512;

export const logChanged = () =>
  new AppError("log_changed", "The log was cut or replaced while it was being read. Try again.", 409);

/** Stands for a log's first `size` bytes, by their two ends. Growing leaves it the same. */
export async function markOf(log: LogBytes, size = log.size): Promise<string> {
  const ends = [
    await log.read(0, Math.min(size, MARKED_BYTES)),
    await log.read(Math.max(0, size - MARKED_BYTES), size),
  ];
  return `${size}-${createHash("sha256").update(Buffer.concat(ends)).digest("hex").slice(0, 8)}`;
}

export async function stillHolds(log: LogBytes, mark: string): Promise<boolean> {
  const size = Number.parseInt(mark, 10);
  return size <= log.size && (await markOf(log, size)) === mark;
}

export function memoryBytes(buffer: Buffer): LogBytes {
  return {
    size: buffer.length,
    read: async (start, end) => buffer.subarray(start, end),
    close: async () => {},
  };
}

/** The file as it is now: what is appended later belongs to the next request. */
export async function fileBytes(path: string): Promise<LogBytes> {
  const file = await open(path);
  const { size } = await file.stat();
  return {
    size,
    async read(start, end) {
      const buffer = Buffer.allocUnsafe(Math.max(0, Math.min(end, size) - start));
      const { bytesRead } = await file.read(buffer, 0, buffer.length, start);
      if (bytesRead < buffer.length) throw logChanged();
      return buffer;
    },
    close: () => file.close(),
  };
}

/** Several logs, one after another. */
export function joinedBytes(parts: LogBytes[]): LogBytes {
  return {
    size: parts.reduce((total, part) => total + part.size, 0),
    async read(start, end) {
      const pieces: Buffer[] = [];
      let base = 0;
      for (const part of parts) {
        if (start < base + part.size && end > base) {
          pieces.push(await part.read(Math.max(0, start - base), end - base));
        }
        base += part.size;
      }
      return Buffer.concat(pieces);
    },
    close: async () => void (await Promise.all(parts.map((part) => part.close()))),
  };
}
