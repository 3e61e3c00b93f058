import { afterAll, beforeAll, describe, vi } from "vitest";
import type { AirflowHome } from "../airflow/home";
import { startApi } from "../airflow/start";
import { recordedHome, recordingOf } from "../live/recorded";
import { VERSION } from "../live/version";
import { configure, disconnect } from "../support/context";
import { acrossRunsContract } from "./across-runs";
import { codeContract } from "./code";
import { fieldsContract } from "./fields";
import { listingContract } from "./listing";
import { logsContract } from "./logs";
import { managedContract } from "./managed";
import { parityContract } from "./parity";
import { pullContract } from "./pull";
import { runContract } from "./run";
import { searchContract } from "./search";

const name = recordingOf(VERSION);
let airflow: AirflowHome;
let select: Record<"database" | "api", () => void>;

beforeAll(async () => {
  airflow = await recordedHome({ version: VERSION });
  await startApi(airflow);
  const { databaseUrl, logsDir, airflowUrl: url, username, password } = airflow;
  const access = { url, username, password };
  select = {
    database: configure({ databaseUrl, logsDir, airflow: access }),
    api: configure({ logsDir, airflow: access }),
  };
  // With the clock stopped no time limit cuts a walk short, however busy the machine is.
  vi.spyOn(performance, "now").mockReturnValue(0);
});

afterAll(async () => {
  await disconnect();
  await airflow.stop();
});

describe(`both sources on Airflow ${VERSION}`, () => {
  parityContract(name, (source, work) => {
    select[source]();
    return work().finally(select.api);
  });
});

describe(`the API of Airflow ${VERSION}`, () => {
  listingContract(name, "api");
  searchContract(name, "api");
  runContract(name, "api");
  pullContract(name, "api");
  acrossRunsContract(name);
  fieldsContract();
  codeContract();
  logsContract(name);
  managedContract(() => airflow);
});
