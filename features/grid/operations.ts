import "server-only";
import { z } from "zod";
import { countModel, suggestionsModel, xcomModel } from "@/lib/airflow/models";
import { repeated } from "@/lib/operations/input";
import { download, operation } from "@/lib/operations/operation";
import { peek, toWebStream } from "@/lib/values/stream";
import { exportedLines } from "./export";
import { EXPORT_FORMATS } from "./export-formats";
import { gridPage } from "./list";
import { pageModel } from "./models";
import { countRows, suggestNames } from "./names";
import { exportQuery, filterOf, filterQuery, gridQuery, gridRequestOf, suggestQuery } from "./request";

export const listXcoms = operation({
  route: "GET /api/xcoms",
  summary: "A page of XComs, with masked previews",
  needs: "xcoms",
  input: gridQuery,
  output: pageModel,
  run: (context, query) => gridPage(context, gridRequestOf(query)),
});

export const countXcoms = operation({
  route: "GET /api/xcoms/count",
  summary: "How many XComs match",
  needs: "xcoms",
  input: filterQuery,
  output: countModel,
  run: ({ source }, query) => countRows(source, filterOf(query)),
});

export const exportXcoms = operation({
  route: "GET /api/xcoms/export",
  summary: "Every matching XCom, as CSV or JSON Lines",
  needs: "xcoms",
  input: exportQuery,
  output: download,
  async run(context, { format, ...query }) {
    // Reading the start first lets an early failure answer as an error and not as a broken file.
    const { chunks } = await peek(exportedLines(context, gridRequestOf({ ...query, limit: 1 }), format), 1);
    return {
      body: toWebStream(chunks),
      mediaType: EXPORT_FORMATS[format].contentType,
      fileName: `xcoms.${format}`,
    };
  },
});

export const suggest = operation({
  route: "GET /api/suggest",
  summary: "Names that have XComs under the other filters",
  needs: "xcoms",
  input: suggestQuery,
  output: suggestionsModel,
  run: ({ source }, query) => suggestNames(source, filterOf(query), query.field, query.text, query.quick),
});

export const pendingRows = operation({
  route: "GET /api/xcoms/rows",
  summary: "Rows that were listed as pending, with their values",
  internal: true,
  needs: "xcoms",
  input: z.object({ xcom: repeated(z.string()) }),
  output: z.array(xcomModel),
  run: async ({ source }, { xcom }) => (await source.described(xcom)).map(({ row }) => row),
});
