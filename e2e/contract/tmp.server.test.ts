import { withServer } from "../support/in-process";
import { startMysql } from "../support/servers/mysql";
import { startPostgres } from "../support/servers/postgres";
import { contractSuite } from "./suite";

const postgres = withServer(() => startPostgres(["timezone=America/St_Johns", "datestyle=German"]));
const mysql = withServer(() =>
  startMysql(["default-time-zone=-07:00", "sql-mode=NO_BACKSLASH_ESCAPES,ANSI"]),
);
contractSuite("2.11-mysql", mysql);
contractSuite("3.4-mysql", mysql);
contractSuite("2.11-postgres", postgres);
