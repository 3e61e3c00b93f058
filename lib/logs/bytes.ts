import { open } from "node:fs/promises";
import type { LogBytes } from "./types";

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
      return buffer.subarray(0, bytesRead);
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
