import { taskLink } from "@/lib/airflow/links";
import { logWindowQuery, parseLogQuery } from "@/lib/logs/query";
import type { LogPage } from "@/lib/logs/types";
import { readWindow } from "@/lib/logs/window";
import { airflowSite } from "../../airflow-site";
import { route } from "../route-helpers";
import { openRequestedLog } from "./open";

export const GET = route(logWindowQuery, async ({ query }): Promise<LogPage> => {
  const request = parseLogQuery(query);
  const site = await airflowSite();
  const { bytes, masker, region, ...about } = await openRequestedLog(request);
  const window = await readWindow(bytes, request.position, { level: request.level, masker }).finally(
    bytes.close,
  );
  return { ...window, ...about, airflowLink: site && taskLink(site, request.task, region) };
});
