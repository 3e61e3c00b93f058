import { describe } from "vitest";
import { FIXTURE_NAMES } from "../airflow/record/fixtures";
import { withFixture } from "../support/in-process";
import { acrossRunsContract } from "./across-runs";
import { listingContract } from "./listing";
import { searchContract } from "./search";
import { contractSuite } from "./suite";

for (const name of FIXTURE_NAMES.filter((name) => !name.endsWith("mysql"))) contractSuite(name);

describe("a source without fast paths", () => {
  withFixture("3.4-sqlite", undefined, { withoutFastPaths: true });
  listingContract("3.4-sqlite");
  searchContract("3.4-sqlite");
  acrossRunsContract("3.4-sqlite");
});
