import { downloadLog, downloadName } from "@/features/logs/download";
import { logDownloadQuery, parseLogQuery } from "@/features/logs/query";
import { AppError } from "@/lib/errors";
import { bytesResponse, route } from "../../route-helpers";
import { openRequestedLog } from "../open";

export const GET = route(logDownloadQuery, async ({ query }) => {
  const request = parseLogQuery(query);
  const { bytes, masker, missing, try: tryNumber } = await openRequestedLog(request);
  if (missing) throw new AppError(missing.code, missing.message, 404);
  return bytesResponse(downloadLog(bytes, { format: request.format, masker }), {
    "Content-Disposition": `attachment; filename="${downloadName(request.task, tryNumber)}"`,
  });
});
