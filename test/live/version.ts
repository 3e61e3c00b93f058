import { NEWEST, parseVersion } from "../airflow/install";

export const VERSION = parseVersion(process.env.LIVE_AIRFLOW_VERSION ?? NEWEST);
export const HAS_LOOPS = Number.parseFloat(VERSION) >= 3.4;
