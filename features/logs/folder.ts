import { readdir, realpath, stat } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { LogBytes } from "@/lib/airflow/control";
import { AppError } from "@/lib/errors";
import { NEWLINE, parseRecords } from "@/lib/logs/parse";
import { compare } from "@/lib/text/compare";
import { fileBytes, joinedBytes, memoryBytes } from "./bytes";

const MAX_MERGED_BYTES = 4 * 2 ** 20;

export interface FolderLog {
  bytes: LogBytes;
  note?: string;
}

/** The file at `path` below `folder` together with the logs of its triggers, or undefined when there is none. */
export async function openFolderLog(folder: string, path: string): Promise<FolderLog | undefined> {
  const parts: LogBytes[] = [];
  try {
    for (const file of await logFiles(folder, path)) parts.push(await fileBytes(file));
  } catch (error) {
    await joinedBytes(parts).close();
    const { code = "" } = error as NodeJS.ErrnoException;
    if (["ENOENT", "ENOTDIR", "ENAMETOOLONG", "ELOOP"].includes(code)) return undefined;
    if (code !== "EACCES") throw error;
    const message = `XCom Browser's account may not read ${path}. Give it read access to the log folder.`;
    throw new AppError("log_unreadable", message, 403);
  }
  if (parts.length < 2) return parts[0] && { bytes: parts[0] };

  const joined = joinedBytes(parts);
  if (joined.size > MAX_MERGED_BYTES) {
    return {
      bytes: joined,
      note: "Too large to merge by time: the trigger's log comes first, then the task's.",
    };
  }
  try {
    const merged = mergeByTime(await Promise.all(parts.map((part) => part.read(0, part.size))));
    return { bytes: memoryBytes(merged), note: "The trigger's log is merged in by time." };
  } finally {
    await joined.close();
  }
}

/** Trigger logs first, so that the end of the whole is the end of the task. */
async function logFiles(folder: string, path: string): Promise<string[]> {
  const root = await realpath(folder);
  const wanted = confine(root, resolve(root, path));
  const directory = confine(root, await realpath(dirname(wanted)));
  const name = basename(wanted);
  const names = await readdir(/* turbopackIgnore: true */ directory);
  const triggers = names.filter((other) => other.startsWith(`${name}.trigger.`)).sort();
  const files: string[] = [];
  for (const found of names.includes(name) ? [...triggers, name] : triggers) {
    const file = confine(root, await realpath(join(/* turbopackIgnore: true */ directory, found)));
    if ((await stat(/* turbopackIgnore: true */ file)).isFile()) files.push(file);
  }
  return files;
}

function confine(root: string, path: string): string {
  const below = relative(root, path);
  if (below.split(sep)[0] !== ".." && !isAbsolute(below)) return path;
  throw new AppError(
    "log_outside_folder",
    "The log's path leads out of the log folder, so it was not read.",
    403,
  );
}

function mergeByTime(files: Buffer[]): Buffer {
  const records = files.flatMap((file) => {
    const whole =
      file.length === 0 || file.at(-1) === NEWLINE ? file : Buffer.concat([file, Buffer.of(NEWLINE)]);
    let latest = "";
    return parseRecords(whole).map(({ offset, time }, index, all) => {
      // A file's own order is kept even where its clock steps back. Without `Z`, times sort as text.
      const written = time?.replace("Z", "") ?? "";
      if (written > latest) latest = written;
      return { time: latest, bytes: whole.subarray(offset, all[index + 1]?.offset) };
    });
  });
  records.sort((a, b) => compare(a.time, b.time));
  return Buffer.concat(records.map((record) => record.bytes));
}
