import { FIXTURE_NAMES } from "../airflow/record/fixtures";
import { withServer } from "../support/in-process";
import { startMysql } from "../support/servers/mysql";
import { startPostgres } from "../support/servers/postgres";
import { contractSuite } from "./suite";

// Both servers keep a zone and a style of their own, which must not show in any answer.
const postgres = withServer(() => startPostgres(["timezone=America/St_Johns", "datestyle=German"]));
const mysql = withServer(() =>
  startMysql(["default-time-zone=-07:00", "sql-mode=NO_BACKSLASH_ESCAPES,ANSI"]),
);

for (const name of FIXTURE_NAMES.filter((name) => !name.endsWith("sqlite")))
  contractSuite(name, name.endsWith("mysql") ? mysql : postgres);
