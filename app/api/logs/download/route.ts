import { AppError } from "@/lib/errors";
import { downloadLog, downloadName } from "@/lib/logs/download";
import { parseLogQuery } from "@/lib/logs/query";
import { route } from "../../route-helpers";
import { openRequestedLog } from "../open";

export const GET = route(async ({ query }) => {
  const request = parseLogQuery(query);
  const { bytes, mask, missing, try: tryNumber } = await openRequestedLog(request);
  if (missing) throw new AppError(missing.code, missing.message, 404);
  return new Response(downloadLog(bytes, { format: request.format, mask }), {
    headers: {
      // Text would be compressed, which takes longer than sending it.
      "Content-Type": "application/octet-stream",
      "Content-Disposition": `attachment; filename="${downloadName(request.task, tryNumber)}"`,
      "X-Content-Type-Options": "nosniff",
    },
  });
});
