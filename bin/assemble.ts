import { Database } from "@/db/read";
import { sqlSource } from "@/db/source";
import type { Demo } from "@/demo/start";
import type { Context } from "@/lib/operations/operation";
import type { Settings } from "@/lib/settings";
import type { Viewer } from "@/lib/viewer";
import { AirflowClient } from "@/rest/client";
import { restControl } from "@/rest/control";
import type { Config } from "./settings";

/** The parts of the product, put together. */
export interface Assembly {
  settings: Settings;
  /** `client` calls Airflow as that viewer. Without it, the server's own credentials are used. */
  contextFor(viewer: Viewer, signal?: AbortSignal, client?: AirflowClient): Context;
  database: Database;
  close(): Promise<void>;
}

export function assemble(config: Config, demo?: Demo): Assembly {
  const {
    databaseUrl = demo?.databaseUrl ?? "",
    databaseSchema,
    embedded = !!demo,
    airflow,
    ...rest
  } = config;
  const settings = {
    ...rest,
    demo: !!demo,
    airflowUrl: airflow?.url,
    logsDir: demo?.stage.logsDir ?? rest.logsDir,
  };
  const database = new Database({
    url: databaseUrl,
    schema: databaseSchema,
    embedded,
    dataDir: demo?.stage.dataDir,
    timeoutMs: settings.queryTimeoutMs,
    sensitiveNames: settings.sensitiveNames,
  });
  const ownClient = airflow && new AirflowClient(airflow);
  return {
    settings,
    database,
    contextFor: (viewer, signal = new AbortController().signal, client = ownClient) => ({
      source: sqlSource(database, viewer, signal),
      airflow: demo?.control ?? (client && restControl(client)),
      viewer,
      settings,
      signal,
    }),
    close: () => (demo ? demo.stop() : database.close()),
  };
}
