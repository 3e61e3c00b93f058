import { withParams } from "../url";
import { UNMAPPED, type XcomRow } from "../xcom";

/** The grid on this XCom's run, with its panel open. */
export const xcomHref = ({ id, dagId, runId }: XcomRow) =>
  withParams("/", { dag: dagId, run: runId, xcom: id });

export const seriesParams = ({ dagId, taskId, key, mapIndex }: XcomRow) => ({
  dag: dagId,
  task: taskId,
  key,
  map: mapIndex === UNMAPPED ? null : mapIndex,
});

export const historyHref = (row: XcomRow) => withParams("/history", seriesParams(row));

export const diffHref = (before: string, after: string) => withParams("/diff", { before, after });
