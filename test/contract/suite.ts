import { describe } from "vitest";
import type { FixtureName } from "../airflow/record/fixtures";
import { withFixture } from "../support/in-process";
import type { DatabaseServer } from "../support/servers/process";
import { acrossRunsContract } from "./across-runs";
import { codeContract } from "./code";
import { fieldsContract } from "./fields";
import { listingContract } from "./listing";
import { logsContract } from "./logs";
import { pullContract } from "./pull";
import { runContract } from "./run";
import { scopeContract } from "./scope";
import { searchContract } from "./search";
import { storageContract } from "./storage";

/** The same expectations for every recorded Airflow version and engine. */
export function contractSuite(name: FixtureName, server?: () => DatabaseServer): void {
  describe(name, () => {
    withFixture(name, server);
    listingContract(name);
    searchContract(name);
    runContract(name);
    pullContract(name);
    scopeContract();
    acrossRunsContract(name);
    logsContract(name);
    fieldsContract();
    codeContract();
    storageContract();
  });
}
