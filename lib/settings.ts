/** How the command was started, as far as features need to know. It holds no credentials. */
export interface Settings {
  /** The embedded database and runner stand in for Airflow. */
  demo: boolean;
  /** Without a trailing slash; may carry a path prefix. */
  airflowUrl?: string;
  /** What this Airflow is called, such as `prod`. */
  name?: string;
  /** The XCom Browsers of other Airflows. Only the browser ever goes there. */
  others?: { name: string; url: string }[];
  logsDir?: string;
  xcomStore?: string;
  /** Names to mask besides Airflow's own. */
  sensitiveNames: string[];
  queryTimeoutMs: number;
  readOnly: boolean;
  /** People bring their own Airflow accounts, and the server has none. */
  signIn?: boolean;
  /** Other accounts of this machine are refused. */
  ownerOnly?: boolean;
  /** Settings in `airflow.cfg` that could not be followed, each with what to do instead. */
  notices: string[];
}
