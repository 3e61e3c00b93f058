import { Database } from "@/db/read";
import { sqlSource } from "@/db/source";
import type { Demo } from "@/demo/start";
import type { Context } from "@/lib/operations/operation";
import { NO_AIRFLOW_URL } from "@/lib/operations/operation";
import type { Settings } from "@/lib/settings";
import type { Source } from "@/lib/source";
import type { Viewer } from "@/lib/viewer";
import { AirflowClient } from "@/rest/client";
import { restControl } from "@/rest/control";
import { restSource } from "@/rest/source";
import type { Config } from "./settings";

/** The parts of the product, put together. */
export interface Assembly {
  settings: Settings;
  /** `client` calls Airflow as that viewer. Without it, the server's own credentials are used. */
  contextFor(viewer: Viewer, signal?: AbortSignal, client?: AirflowClient): Context;
  /** Absent when XComs are read through Airflow's API. */
  database?: Database;
  close(): Promise<void>;
}

export function assemble(config: Config, demo?: Demo): Assembly {
  const { databaseUrl = demo?.databaseUrl, databaseSchema, embedded = !!demo, airflow, ...rest } = config;
  const settings = {
    ...rest,
    demo: !!demo,
    airflowUrl: airflow?.url,
    logsDir: demo?.stage.logsDir ?? rest.logsDir,
  };
  const database =
    databaseUrl === undefined
      ? undefined
      : new Database({
          url: databaseUrl,
          schema: databaseSchema,
          embedded,
          dataDir: demo?.stage.dataDir,
          timeoutMs: settings.queryTimeoutMs,
          sensitiveNames: settings.sensitiveNames,
        });
  const ownClient = airflow && new AirflowClient(airflow);
  function sourceFor(viewer: Viewer, signal: AbortSignal, client?: AirflowClient): Source {
    const api = client && restSource(client, viewer, settings.sensitiveNames, signal);
    const sql = database && sqlSource(database, viewer, signal);
    // Code and assets have permissions by file and by asset, which only Airflow can apply.
    if (sql && api && settings.signIn) return { ...sql, code: api.code, assetEvents: api.assetEvents };
    const source = sql ?? api;
    if (!source) throw NO_AIRFLOW_URL;
    return source;
  }
  return {
    settings,
    database,
    contextFor: (viewer, signal = new AbortController().signal, client = ownClient) => ({
      source: sourceFor(viewer, signal, client),
      airflow: demo?.control ?? (client && restControl(client)),
      viewer,
      settings,
      signal,
    }),
    close: async () => (demo ? demo.stop() : database?.close()),
  };
}
