import { markOf, stillHolds } from "@/features/logs/bytes";
import { logWindowQuery, parseLogQuery } from "@/features/logs/query";
import { readWindow } from "@/features/logs/window";
import { taskLink } from "@/lib/airflow/links";
import type { LogPage } from "@/lib/logs/types";
import { airflowSite } from "../../airflow-site";
import { route } from "../route-helpers";
import { openRequestedLog } from "./open";

export const GET = route(logWindowQuery, async ({ query }): Promise<LogPage> => {
  const request = parseLogQuery(query);
  const site = await airflowSite();
  const { bytes, masker, region, ...about } = await openRequestedLog(request);
  try {
    const window = await readWindow(bytes, request.position, { level: request.level, masker });
    const replaced = request.seen !== undefined && !(await stillHolds(bytes, request.seen));
    const airflowLink = site && taskLink(site, request.task, region);
    return { ...window, ...about, mark: await markOf(bytes), replaced, airflowLink };
  } finally {
    await bytes.close();
  }
});
