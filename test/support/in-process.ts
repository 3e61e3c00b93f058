import { afterAll, beforeAll } from "vitest";
import { closeDatabase } from "@/db/read";
import { configure } from "./configure";
import { type Fixture, openFixture } from "./fixtures";
import type { DatabaseServer } from "./servers/process";

export { configure };

/** For the enclosing Vitest suite: queries read this fixture. */
export function withFixture(name: string, server?: () => DatabaseServer): () => Fixture {
  let fixture: Fixture;
  beforeAll(async () => {
    fixture = await openFixture(name, server?.());
    configure({ databaseUrl: fixture.databaseUrl, logsDir: fixture.logsDir, demo: fixture.embedded });
  });
  afterAll(async () => {
    await closeDatabase();
    await fixture.close();
  });
  return () => fixture;
}

/** For the enclosing Vitest suite: a throwaway database server. */
export function withServer(start: () => Promise<DatabaseServer>): () => DatabaseServer {
  let server: DatabaseServer;
  beforeAll(async () => {
    server = await start();
  });
  afterAll(() => server.stop());
  return () => server;
}
