import { route } from "@/app/api/route-helpers";
import { valueContent } from "@/features/value/serve";
import { toWebStream } from "@/lib/values/stream";
import { bytesResponse } from "../../../route-helpers";
import { type ValueRoute, valueRequest, viewerQuery } from "../value-request";

/** What the viewer loads. Its formats are not part of the documented API. */
export const GET = route<ValueRoute>(viewerQuery, async (request) => {
  const { open, masking, decode, inStore } = await valueRequest(request);
  const { format, chunks } = await valueContent(open, masking, decode);
  const headers = {
    "X-Value-Format": format,
    "X-Value-In-Store": String(inStore),
  };
  return bytesResponse(toWebStream(chunks), headers);
});
