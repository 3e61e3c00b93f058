import { sql } from "drizzle-orm";
import { AppError } from "@/lib/errors";
import { xcomGone } from "@/lib/source";
import { spoolFile } from "@/lib/spool";
import { MEGABYTE } from "../dialects/dialect";
import { bytes, integer, nullable, num, time } from "../fields";
import type { Db, Reader } from "../read";
import { readRow } from "./at-position";
import { fromEachSource } from "./conditions";
import type { Position } from "./position";
import { locatorOf } from "./rows";

/** Stored. The start of a larger value might itself be too long to hold. */
const MAX_STARTED_BYTES = 32 * MEGABYTE;

const changed = () =>
  new AppError("value_changed", "The value changed while it was being read. Try again.", 409);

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
  for (let received = 0; !first || received < first.size;) {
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
      if (first.size !== version.size || first.pushed !== version.pushed) throw changed();
      received += chunk.length;
      yield chunk;
      if (received >= atMost) return;
    }
    if (received === before) throw xcomGone();
  }
}

async function startAt(db: Db, position: Position): Promise<Uint8Array | undefined> {
  const { start } = db.values;
  if (!start) return undefined;
  const starts = fromEachSource(
    db,
    (source) => sql`select ${start(source.value)} as content
      from ${source.value.table} where ${source.valueAt(locatorOf(position))} limit 1`,
  );
  const [found] = await db.select(
    { start: nullable(bytes(sql`content`)) },
    sql`from ${starts} found limit 1`,
  );
  return found?.start ?? undefined;
}

/** A long value passes through a temporary file, so that a slow reader holds neither memory nor a connection. */
export async function* streamValue(
  reader: Reader,
  id: string,
  atMost = Infinity,
): AsyncGenerator<Uint8Array> {
  const { position, whole, row } = await readRow(reader, id);
  if (whole || row.bytes === 0) return yield whole ?? Buffer.from("null");

  const isUnread = row.bytesEstimated && row.bytes < MAX_STARTED_BYTES;
  const start = isUnread ? await reader.readSlowly([row.dagId], (db) => startAt(db, position)) : undefined;
  if (start) yield start;
  const sent = start?.length ?? 0;
  if (sent >= atMost) return;

  const file = await spoolFile();
  try {
    const spool = async (db: Db) => {
      let written = 0;
      for await (const chunk of chunksAt(db, position, atMost)) {
        const repeated = start?.subarray(written, written + chunk.length);
        if (repeated && Buffer.compare(repeated, chunk.subarray(0, repeated.length)) !== 0) throw changed();
        written += (await file.write(chunk, 0, chunk.length, written)).bytesWritten;
      }
    };
    await reader.readSlowly([row.dagId], spool);
    yield* file.createReadStream({ start: sent, autoClose: false, highWaterMark: MEGABYTE / 4 });
  } finally {
    await file.close();
  }
}
