import { describe } from "vitest";
import { FAILURE_FIXTURES } from "../airflow/record/fixtures";
import { withFixture } from "../support/in-process";
import { failuresContract } from "./failures";

describe.each(FAILURE_FIXTURES)("%s", (name) => {
  withFixture(name);
  failuresContract(name);
});
