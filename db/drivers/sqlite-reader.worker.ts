/** A child process, because only killing one can stop SQLite in the middle of a statement. */
import { statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import Database from "libsql";

export interface Statement {
  sql: string;
  params: unknown[];
}

export type Answer = { rows: unknown[][] } | { error: { code: string; message: string } };

const [path = "", busyTimeoutMs] = process.argv.slice(2);
let open: { database: Database.Database; inode: number } | undefined;

function database(): Database.Database {
  const inode = statSync(path).ino;
  // A file that was replaced, by a restore for example, would otherwise be read in its old state forever.
  if (open?.inode !== inode) {
    open?.database.close();
    open = { database: new Database(`${pathToFileURL(path)}?mode=ro`), inode };
    open.database.exec(`pragma busy_timeout = ${Number(busyTimeoutMs)}; pragma query_only = on`);
  }
  return open.database;
}

function answer({ sql, params }: Statement): Answer {
  try {
    return { rows: database().prepare(sql).raw().all(params) as unknown[][] };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return { error: { code: code || "SQLITE_CANTOPEN", message } };
  }
}

process.on("message", (statement: Statement) => process.send?.(answer(statement)));
process.send?.("ready");
