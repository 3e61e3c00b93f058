import { createReadStream } from "node:fs";
import { realpath, stat } from "node:fs/promises";
import { join, sep } from "node:path";
import { AppError } from "@/lib/errors";
import type { Chunks } from "@/lib/values/stream";
import type { StoredObject } from "./reference";

function unreadable(error: NodeJS.ErrnoException): never {
  if (error.code === "ENOENT" || error.code === "ENOTDIR") {
    const message = "The store has no such file. It may have been cleaned up, or be on another machine.";
    throw new AppError("object_missing", message, 404);
  }
  throw new AppError(
    "store_unreadable",
    `The file cannot be read (${error.code}). Check the store's permissions.`,
    502,
  );
}

export async function* readFromFolder({ segments, baseLength }: StoredObject): Chunks {
  const resolve = (parts: string[]) =>
    realpath(join(/* turbopackIgnore: true */ sep, ...parts)).catch(unreadable);
  const base = await resolve(segments.slice(0, baseLength));
  const file = await resolve(segments);
  if (!file.startsWith(join(/* turbopackIgnore: true */ base, sep))) {
    throw new AppError(
      "outside_store",
      "This path is a link that leads out of the store, so it is not opened.",
      403,
    );
  }
  if (!(await stat(file)).isFile())
    throw new AppError("object_missing", "This path in the store is not a file.", 404);
  try {
    yield* createReadStream(file);
  } catch (error) {
    unreadable(error as NodeJS.ErrnoException);
  }
}
