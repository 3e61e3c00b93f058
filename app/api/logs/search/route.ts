import { logSearchQuery, parseLogQuery } from "@/features/logs/query";
import { searchLog } from "@/features/logs/search";
import { AppError } from "@/lib/errors";
import { route } from "../../route-helpers";
import { openRequestedLog } from "../open";

export const GET = route(logSearchQuery, async ({ query }) => {
  const request = parseLogQuery(query);
  const { find, level, position } = request;
  if (!find) throw new AppError("bad_parameter", 'Parameter "find": it is required.');
  const { bytes, masker } = await openRequestedLog(request);
  return searchLog(bytes, find, position.after ?? 0, { level, masker }, request.zone).finally(bytes.close);
});
