import { unzipSync } from "fflate";
import bzip from "seek-bzip";
import xz from "xz-decompress";
import { AppError, isAppError } from "../errors";
import { megabytes } from "../text/format";
import { VIEW_LIMIT } from "../values/limits";
import { type Chunks, capped, collect } from "../values/stream";

export function expandsTooFar(limit: number): AppError {
  return new AppError(
    "value_too_large",
    `This object expands to over ${megabytes(limit)}. Read it from the store directly.`,
    413,
  );
}

export function damagedArchive(): AppError {
  return new AppError(
    "object_damaged",
    "This object is damaged, or is not compressed as its suffix says.",
    422,
  );
}

function bzip2(bytes: Uint8Array): Uint8Array[] {
  const output = Buffer.alloc(VIEW_LIMIT);
  let size = 0;
  const writeByte = (byte: number) => {
    if (size === VIEW_LIMIT) throw expandsTooFar(VIEW_LIMIT);
    output[size++] = byte;
  };
  bzip.decode(bytes, { writeByte });
  return [output.subarray(0, size)];
}

/** Airflow's archive holds one file. */
function zip(bytes: Uint8Array): Uint8Array[] {
  let files = 0;
  const filter = ({ originalSize }: { originalSize: number }) => {
    if (originalSize > VIEW_LIMIT) throw expandsTooFar(VIEW_LIMIT);
    return files++ === 0;
  };
  return Object.values(unzipSync(bytes, { filter }));
}

const lzma = (bytes: Uint8Array) =>
  new xz.XzReadableStream(new Blob([new Uint8Array(bytes)]).stream()) as unknown as Chunks;

/** Python's `lzma` writes the xz format under either suffix. */
const CODECS: Record<string, (bytes: Uint8Array) => Iterable<Uint8Array> | Chunks> = {
  ".bz2": bzip2,
  ".zip": zip,
  ".xz": lzma,
  ".lzma": lzma,
};

/** For the formats that Node cannot stream. It blocks, so it belongs in the decoding process. */
export async function decompressWhole(bytes: Uint8Array, suffix: string): Promise<Uint8Array> {
  const codec = CODECS[suffix];
  if (!codec) {
    const message = `Objects compressed as ${suffix} cannot be read. Read this one from the store directly.`;
    throw new AppError("unsupported_compression", message, 422);
  }
  try {
    const chunks = (async function* () {
      yield* codec(bytes);
    })();
    return await collect(capped(chunks, VIEW_LIMIT, expandsTooFar));
  } catch (error) {
    throw isAppError(error) ? error : damagedArchive();
  }
}
