import { setTimeout as sleep } from "node:timers/promises";
import type { PgDatabase } from "drizzle-orm/pg-core";
import type { PostgresJsQueryResultHKT } from "drizzle-orm/postgres-js";

export interface Clock {
  /** ISO 8601 in UTC. */
  now(): string;
  wait(milliseconds: number): Promise<void>;
}

/** Where and when runs take place. */
export interface Stage {
  db: PgDatabase<PostgresJsQueryResultHKT>;
  clock: Clock;
  dataDir: string;
  logsDir: string;
  filesDir: string;
}

export const realClock: Clock = {
  now: () => new Date().toISOString(),
  wait: (milliseconds) => sleep(milliseconds),
};

/** Starts at a given time and never really waits. Each reading is later than the last. */
export function simulatedClock(start: number): Clock {
  let time = start;
  return {
    now: () => new Date(time++).toISOString(),
    async wait(milliseconds) {
      time += milliseconds;
    },
  };
}
