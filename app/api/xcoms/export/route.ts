import { exportXcoms } from "@/features/grid/export";
import { EXPORT_FORMATS } from "@/features/grid/export-formats";
import { exportQuery, parseGridRequest } from "@/features/grid/request";
import { parseQuery } from "@/lib/operations/input";
import { peek, toWebStream } from "@/lib/values/stream";
import { route } from "../../route-helpers";

export const GET = route(exportQuery, async ({ query, signal }) => {
  const { format } = parseQuery(exportQuery, query);
  // Reading the start first lets an early failure answer as an error and not as a broken file.
  const { chunks } = await peek(exportXcoms(parseGridRequest(query), format, signal), 1);
  return new Response(toWebStream(chunks), {
    headers: {
      "Content-Type": EXPORT_FORMATS[format].contentType,
      "Content-Disposition": `attachment; filename="xcoms.${format}"`,
    },
  });
});
