import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { AppError } from "@/lib/errors";
import { packageRoot } from "@/lib/workers";
import { expandHome } from "./airflow-home/settings";

/** Copies all or nothing, and never over a file that differs: it may be the user's own DAG. */
export async function copyExamples(typedFolder: string): Promise<string> {
  const source = join(packageRoot(), "examples", "dags");
  const folder = resolve(expandHome(typedFolder.trim()));
  const names = (await readdir(source)).filter((name) => name.endsWith(".py"));
  try {
    const files = await Promise.all(
      names.map(async (name) => ({ path: join(folder, name), content: await readFile(join(source, name)) })),
    );
    for (const { path, content } of files) {
      if (existsSync(path) && !content.equals(await readFile(path))) {
        throw new AppError(
          "would_overwrite",
          `${path} exists and differs from the example, so nothing was copied. Move it, or choose another folder.`,
        );
      }
    }
    await mkdir(folder, { recursive: true });
    for (const { path, content } of files) await writeFile(path, content);
  } catch (error) {
    const { syscall, code } = error as NodeJS.ErrnoException;
    throw syscall
      ? new AppError(
          "cannot_write",
          `Cannot write to ${folder} (${code}). Choose a folder that you may write to.`,
        )
      : error;
  }
  return `Copied ${names.length} example DAGs to ${folder}. Airflow lists them after its next scan of the folder, within five minutes by default.`;
}
