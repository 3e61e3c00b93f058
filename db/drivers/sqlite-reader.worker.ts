/** A child process, because only killing one can stop SQLite in the middle of a statement. */
import { statSync } from "node:fs";
import { DatabaseSync, type SQLInputValue } from "node:sqlite";
import { float } from "@/lib/values/atoms";

export interface Statement {
  sql: string;
  params: unknown[];
}

export type Answer = { rows: unknown[][] } | { error: { code: string; message: string } };

/** By the low byte of SQLite's result code. */
const RESULT_NAMES: Record<number, string> = {
  5: "SQLITE_BUSY",
  8: "SQLITE_READONLY",
  11: "SQLITE_CORRUPT",
  14: "SQLITE_CANTOPEN",
  26: "SQLITE_NOTADB",
};

const [path = "", busyTimeoutMs] = process.argv.slice(2);
let open: { database: DatabaseSync; inode: number } | undefined;

function database(): DatabaseSync {
  const inode = statSync(path).ino;
  // A file that was replaced, by a restore for example, would otherwise be read in its old state forever.
  if (open?.inode !== inode) {
    open?.database.close();
    open = { database: new DatabaseSync(path, { readOnly: true, timeout: Number(busyTimeoutMs) }), inode };
    open.database.exec("pragma query_only = on");
    open.database.function("python_float", { deterministic: true }, (real) => float(Number(real)).text);
  }
  return open.database;
}

function answer({ sql, params }: Statement): Answer {
  try {
    const statement = database().prepare(sql, { returnArrays: true });
    return { rows: statement.all(...(params as SQLInputValue[])) as unknown as unknown[][] };
  } catch (error) {
    const { code = "", errcode = 0, message } = error as NodeJS.ErrnoException & { errcode?: number };
    return { error: { code: RESULT_NAMES[errcode & 0xff] ?? code, message } };
  }
}

process.on("message", (statement: Statement) => process.send?.(answer(statement)));
process.send?.("ready");
