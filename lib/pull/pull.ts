import { isBefore } from "../airflow/version";
import { pullOnAirflow2 } from "./airflow2";
import { pullOnAirflow3 } from "./airflow3";
import type { Candidate, PullRequest, PullResult } from "./types";

/** Which XComs `ti.xcom_pull(...)` reads on that version of Airflow, and in what shape it returns them. */
export function resolvePull<X extends Candidate>(request: PullRequest<X>): Promise<PullResult<X>> {
  return isBefore(request.version, "3") ? pullOnAirflow2(request) : pullOnAirflow3(request);
}
