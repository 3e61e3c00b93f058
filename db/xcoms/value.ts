import { type FileHandle, mkdtemp, open, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sql } from "drizzle-orm";
import { AppError } from "@/lib/errors";
import { xcomGone } from "@/lib/source";
import { MEGABYTE } from "../dialects/dialect";
import { bytes, integer, num, time } from "../fields";
import type { Db, Reader } from "../read";
import { readRow } from "./at-position";
import { fromEachSource } from "./conditions";
import type { Position } from "./position";
import { locatorOf } from "./rows";

async function* chunksAt(db: Db, position: Position, atMost: number): AsyncGenerator<Uint8Array> {
  // Where each chunk costs a statement that reads the whole value, fewer are better.
  const step = integer(db.dialect.engine === "postgres" ? MEGABYTE / 2 : 8 * MEGABYTE);
  const size = sql`length(whole.content)`;
  const value = fromEachSource(
    db,
    (source) => sql`select ${db.values.bytes(source.value)} as content, ${source.timestamp} as pushed
      from ${source.value.table} where ${source.valueAt(locatorOf(position))} limit 1`,
  );
  let first: { size: number; pushed: string } | undefined;
  for (let received = 0; !first || received < first.size; ) {
    const before = received;
    const chunks = db.stream(
      {
        size: num(size),
        pushed: time(sql`whole.pushed`),
        chunk: bytes(sql`substr(whole.content, cuts.start, ${step})`),
      },
      // Of a v2 row and the v1 row it hides, the first source's comes first.
      sql`from (select * from ${value} found limit 1) whole, ${db.dialect.chunkStarts(integer(received + 1), size, step)} cuts`,
    );
    for await (const { chunk, ...version } of chunks) {
      first ??= version;
      if (first.size !== version.size || first.pushed !== version.pushed) {
        throw new AppError("value_changed", "The value changed while it was being read. Try again.", 409);
      }
      received += chunk.length;
      yield chunk;
      if (received >= atMost) return;
    }
    if (received === before) throw xcomGone();
  }
}

/** A file with no name, so that nothing is left behind if the process is killed. */
async function spoolFile(): Promise<FileHandle> {
  const folder = await mkdtemp(join(tmpdir(), "xcom-value-"));
  const file = await open(join(folder, "value"), "w+", 0o600);
  await rm(folder, { recursive: true });
  return file;
}

/** A long value passes through a temporary file, so that a slow reader holds neither memory nor a connection. */
export async function* streamValue(
  reader: Reader,
  id: string,
  atMost = Infinity,
): AsyncGenerator<Uint8Array> {
  const { position, whole, row } = await readRow(reader, id);
  if (whole || row.bytes === 0) return yield whole ?? Buffer.from("null");

  const file = await spoolFile();
  try {
    const spool = async (db: Db) => {
      let written = 0;
      for await (const chunk of chunksAt(db, position, atMost))
        written += (await file.write(chunk, 0, chunk.length, written)).bytesWritten;
    };
    await reader.readSlowly([row.dagId], spool);
    yield* file.createReadStream({ start: 0, autoClose: false, highWaterMark: MEGABYTE / 4 });
  } finally {
    await file.close();
  }
}
