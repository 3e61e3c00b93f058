import { pipeline, Readable } from "node:stream";
import { createGunzip, createZstdDecompress } from "node:zlib";
import { damagedArchive, expandsTooFar } from "@/lib/decoding/decompress";
import { runJob } from "@/lib/decoding/run-job";
import { AppError, isAppError } from "@/lib/errors";
import { parseJson } from "@/lib/values/json";
import { EXPANSION_LIMIT, VIEW_LIMIT } from "@/lib/values/limits";
import { type Chunks, capped, chunksOf, collect, take } from "@/lib/values/stream";
import type { OpenValue } from "../serve";
import { BUCKET_SERVICES, readFromBucket } from "./bucket";
import { readFromFolder } from "./folder";
import { locateInStore, type StoredObject } from "./reference";

const MAX_REFERENCE_BYTES = 4096;
const COMPRESSED = /\.(gz|bz2|zip|xz|lzma|zst|lz4|sz|snappy)$/;
const STREAMED = { ".gz": createGunzip, ".zst": createZstdDecompress };

/** The object that an XCom's stored bytes refer to, if it is one in the store. */
export async function findObject(open: OpenValue, store: string | undefined): Promise<StoredObject | null> {
  if (!store) return null;
  const text = String(await collect(take(open(MAX_REFERENCE_BYTES), MAX_REFERENCE_BYTES)));
  try {
    const value = parseJson(text);
    return typeof value === "string" ? locateInStore(value, store) : null;
  } catch {
    return null;
  }
}

function readObject(object: StoredObject): Chunks {
  if (object.scheme === "file") return readFromFolder(object);
  const service = BUCKET_SERVICES.get(object.scheme);
  if (service) return readFromBucket(service, object);
  const message = `Values can be loaded from a folder, S3 or Cloud Storage, not from ${object.scheme}://. Mount the store as a folder, or read it directly.`;
  throw new AppError("unsupported_store", message, 422);
}

async function* expand(chunks: Chunks, suffix: keyof typeof STREAMED): Chunks {
  try {
    // A failure on either side surfaces in the loop over the result.
    const expanded = pipeline(Readable.from(chunks), STREAMED[suffix]({ chunkSize: 64 * 1024 }), () => {});
    yield* capped(expanded, EXPANSION_LIMIT, expandsTooFar);
  } catch (error) {
    throw isAppError(error) ? error : damagedArchive();
  }
}

/** Gives the JSON text that Airflow wrote to the object. */
export async function openObject(object: StoredObject, signal?: AbortSignal): Promise<OpenValue> {
  const [suffix] = COMPRESSED.exec(object.segments.at(-1) ?? "") ?? [];
  if (!suffix) return () => readObject(object);
  if (suffix === ".gz" || suffix === ".zst") return () => expand(readObject(object), suffix);
  const load = () => capped(readObject(object), VIEW_LIMIT, expandsTooFar);
  const bytes = await runJob(signal, "decompress", load, suffix);
  return () => chunksOf(bytes);
}
