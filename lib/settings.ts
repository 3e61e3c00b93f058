import { AppError } from "./errors";
import { singleton } from "./singleton";

export interface AirflowAccess {
  /** Without a trailing slash; may carry a path prefix. */
  url: string;
  username?: string;
  password?: string;
  token?: string;
  /** They are those of someone who signed in, not the server's own. */
  personal?: boolean;
}

export interface Config {
  /** The embedded database and runner stand in for Airflow. */
  demo: boolean;
  /** The demo's folder. */
  dataDir?: string;
  databaseUrl: string;
  databaseSchema?: string;
  airflow?: AirflowAccess;
  logsDir?: string;
  xcomStore?: string;
  /** Names to mask besides Airflow's own. */
  sensitiveNames: string[];
  queryTimeoutMs: number;
  readOnly: boolean;
  /** Every read needs a viewer, and `airflow` holds no credentials. */
  signIn?: boolean;
  /** Other accounts of this machine are refused. */
  ownerOnly?: boolean;
  /** Settings in `airflow.cfg` that could not be followed, each with what to do instead. */
  notices: string[];
}

const holder = singleton<{ config?: Config }>("config", () => ({}));

export function setConfig(config: Config): void {
  holder.config = config;
}

export function getConfig(): Config {
  if (holder.config) return holder.config;
  throw new AppError("not_configured", "Start XCom Browser with `npm start` or `xcom-browser`.", 500);
}
