import { FIXTURE_NAMES } from "../airflow/record/fixtures";
import { contractSuite } from "./suite";

for (const name of FIXTURE_NAMES.filter((name) => !name.endsWith("mysql"))) contractSuite(name);
