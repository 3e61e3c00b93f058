import { afterAll, beforeAll } from "vitest";
import type { TestConfig } from "./context";
import { configure, disconnect } from "./context";
import { type Fixture, openFixture } from "./fixtures";
import type { DatabaseServer } from "./servers/process";

/** For the enclosing Vitest suite: queries read this fixture. */
export function withFixture(name: string, server?: () => DatabaseServer, config?: TestConfig): () => Fixture {
  let fixture: Fixture;
  beforeAll(async () => {
    fixture = await openFixture(name, server?.());
    configure({
      databaseUrl: fixture.databaseUrl,
      logsDir: fixture.logsDir,
      embedded: fixture.embedded,
      ...config,
    });
  });
  afterAll(async () => {
    await disconnect();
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
