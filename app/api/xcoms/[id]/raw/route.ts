import { route } from "@/app/api/route-helpers";
import { downloadName } from "@/features/value/download-name";
import { valueQuery } from "@/features/value/request";
import { valueDownload } from "@/features/value/serve";
import { toWebStream } from "@/lib/values/stream";
import { bytesResponse } from "../../../route-helpers";
import { type ValueRoute, valueRequest } from "../value-request";

export const GET = route<ValueRoute>(valueQuery, async (request) => {
  const { row, open, masking } = await valueRequest(request);
  const { extension, chunks } = await valueDownload(open, masking);
  const headers = {
    "Content-Disposition": `attachment; filename*=UTF-8''${encodeURIComponent(downloadName(row, extension))}`,
  };
  return bytesResponse(toWebStream(chunks), headers);
});
