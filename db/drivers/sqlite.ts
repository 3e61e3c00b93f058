import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { SQLiteSyncDialect } from "drizzle-orm/sqlite-core";
import pLimit from "p-limit";
import { workerPath } from "@/lib/workers";
import { sqliteDialect } from "../dialects/sqlite";
import { buffered, type Driver, type Limits, lockLimitMs, timedOut, unavailable } from "./driver";
import type { Answer, Statement } from "./sqlite-reader.worker";

const MAX_READERS = 4;
const WRITER_POLL_MS = 100;
const compiler = new SQLiteSyncDialect();

export function sqliteDriver(path: string, timeoutMs: number): Driver {
  const idle: ChildProcess[] = [];
  const slots = pLimit(MAX_READERS);

  async function takeReader(): Promise<ChildProcess> {
    const reader = idle.pop();
    if (reader?.connected) return reader;
    const started = fork(workerPath("sqlite-reader"), [path, String(lockLimitMs(timeoutMs))], {
      serialization: "advanced",
      execArgv: [],
    });
    await once(started, "message");
    return started;
  }

  /** Resolves to nothing when the statement was given up to let Airflow write. */
  async function ask(statement: Statement, startClock: () => AbortSignal): Promise<Answer | undefined> {
    const reader = await takeReader();
    const stop = startClock();
    // Without WAL a reader blocks a commit. The journal file shows that a writer is waiting.
    const writerWaiting = new AbortController();
    const watch = setInterval(() => existsSync(`${path}-journal`) && writerWaiting.abort(), WRITER_POLL_MS);
    try {
      reader.send(statement);
      const [answer] = await once(reader, "message", {
        signal: AbortSignal.any([stop, writerWaiting.signal]),
      });
      idle.push(reader);
      return answer;
    } catch (error) {
      reader.kill("SIGKILL");
      if (stop.aborted || !writerWaiting.signal.aborted) throw error;
      return undefined;
    } finally {
      clearInterval(watch);
    }
  }

  async function run(statement: Statement, limits: Limits): Promise<unknown[][]> {
    let deadline: AbortSignal | undefined;
    // Not before a reader has started, or on a busy machine a lock would look like slow work.
    const startClock = () => {
      deadline ??= AbortSignal.timeout(limits.timeoutMs);
      return limits.signal ? AbortSignal.any([limits.signal, deadline]) : deadline;
    };
    try {
      let answer: Answer | undefined;
      while (!answer) answer = await slots(ask, statement, startClock);
      if ("error" in answer) throw Object.assign(new Error(answer.error.message), answer.error);
      return answer.rows;
    } catch (error) {
      throw deadline?.aborted ? timedOut(limits) : error;
    }
  }

  return {
    dialect: sqliteDialect,

    // No transaction: its lock would outlast the statements and hold up Airflow's writes.
    readOnly: (limits, work) => work(buffered((query) => run(compiler.sqlToQuery(query), limits))),

    explain({ code = "" }) {
      if (code === "ENOENT") {
        return unavailable(
          "database_missing",
          `There is no file ${path}. Check the path, or run \`airflow db migrate\` to create it.`,
        );
      }
      if (/^(EACCES|SQLITE_CANTOPEN|SQLITE_READONLY)/.test(code)) {
        return unavailable(
          "database_permission",
          `Cannot open ${path}. It must be a readable file; while Airflow is stopped, SQLite also needs to create its -shm file in that folder.`,
        );
      }
      if (/^SQLITE_(NOTADB|CORRUPT)/.test(code)) {
        return unavailable("not_airflow", `${path} is not a SQLite database, or is damaged.`);
      }
      return code === "SQLITE_BUSY"
        ? unavailable("database_busy", `Airflow is holding a lock on ${path}. Try again.`)
        : undefined;
    },

    async close() {
      for (const reader of idle.splice(0)) reader.kill();
    },
  };
}
