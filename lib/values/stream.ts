import { AppError } from "../errors";
import { megabytes } from "../text/format";

export type Chunks = AsyncIterable<Uint8Array>;

export function tooLarge(limit: number): AppError {
  return new AppError(
    "value_too_large",
    `This value is over ${megabytes(limit)}, too large to decode. Download it as stored instead.`,
    413,
  );
}

export async function* chunksOf(...parts: Uint8Array[]): Chunks {
  yield* parts;
}

/** The first `limit` bytes. The source is closed once they are read. */
export async function* take(chunks: Chunks, limit: number): Chunks {
  let left = limit;
  for await (const chunk of chunks) {
    yield chunk.subarray(0, left);
    left -= chunk.length;
    if (left <= 0) return;
  }
}

export async function* capped(chunks: Chunks, limit: number, error = tooLarge): Chunks {
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > limit) throw error(limit);
    yield chunk;
  }
}

export async function collect(chunks: Chunks): Promise<Buffer> {
  return Buffer.concat(await Array.fromAsync(chunks));
}

export interface Peeked {
  head: Buffer;
  /** The head and all that follows. Leaving a loop over it closes the source. */
  chunks: Chunks;
}

/** Reads a stream's start without consuming it, so that a failure to open it is thrown here. */
export async function peek(source: Chunks, length: number): Promise<Peeked> {
  const iterator = source[Symbol.asyncIterator]();
  const pending: Uint8Array[] = [];
  let size = 0;
  while (size < length) {
    const next = await iterator.next();
    if (next.done) break;
    pending.push(next.value);
    size += next.value.length;
  }
  const head = Buffer.concat(pending, Math.min(size, length));
  const replay: AsyncIterator<Uint8Array> = {
    next: async () => {
      const value = pending.shift();
      return value ? { value } : iterator.next();
    },
    return: async () => {
      await iterator.return?.();
      return { done: true, value: undefined };
    },
  };
  return { head, chunks: { [Symbol.asyncIterator]: () => replay } };
}

/** Pulls only as fast as the client reads, and closes the source when the client leaves. */
export function toWebStream(chunks: Chunks): ReadableStream<Uint8Array> {
  const iterator = chunks[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const next = await iterator.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
    async cancel() {
      await iterator.return?.();
    },
  });
}

/** All but the first `count` bytes. */
export async function* skip(chunks: Chunks, count: number): Chunks {
  let left = count;
  for await (const chunk of chunks) {
    if (left < chunk.length) yield chunk.subarray(Math.max(0, left));
    left -= chunk.length;
  }
}
