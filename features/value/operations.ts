import "server-only";
import { z } from "zod";
import { xcomModel } from "@/lib/airflow/models";
import { RETURN_KEY } from "@/lib/airflow/xcom";
import type { Masking } from "@/lib/decoding/jobs";
import { AppError } from "@/lib/errors";
import {
  idParameter,
  revealParameter,
  runIdParameter,
  switchParameter,
  wholeNumber,
  word,
} from "@/lib/operations/input";
import type { Context } from "@/lib/operations/operation";
import { download, operation } from "@/lib/operations/operation";
import { TEXT_LIMIT } from "@/lib/values/limits";
import { toWebStream } from "@/lib/values/stream";
import { downloadName } from "./download-name";
import { namedXcom } from "./find";
import type { OpenValue } from "./serve";
import { valueContent, valueDownload, valueJson, valueText } from "./serve";
import { findObject, openObject } from "./store/open";

const byId = z.object({ id: z.string() });
const valueInput = byId.extend({
  reveal: revealParameter,
  source: word(["row", "store"]).default("row").describe("`store` loads the object that the row refers to"),
});

/** The row a request names, and how to read and mask the value it asks for. */
async function openValue(
  { source, settings, signal }: Context,
  input: z.output<typeof valueInput>,
  followsReference = false,
) {
  const { sensitiveNames, xcomStore } = settings;
  const row = await source.xcom(input.id);
  const masking: Masking = input.reveal ? null : { key: row.key, sensitiveNames };
  const openRow: OpenValue = (atMost) => source.value(row.id, atMost);
  const object = row.type === "str" ? await findObject(openRow, xcomStore) : null;
  if (input.source === "store" && !object) {
    const message = "This value is not a path under `--xcom-store`, so there is nothing to load.";
    throw new AppError("not_in_store", message, 404);
  }
  const open =
    (input.source === "store" || followsReference) && object ? await openObject(object, signal) : openRow;
  return { row, open, masking, inStore: object !== null };
}

export const getXcom = operation({
  route: "GET /api/xcoms/{id}",
  summary: "One XCom, with its decoded value as text",
  needs: "xcoms",
  input: valueInput,
  output: xcomModel.extend({
    text: z.string(),
    truncated: z.boolean(),
    textLimit: z.number(),
    inStore: z.boolean().describe("It refers to an object that `source=store` loads"),
    problem: z.string().optional().describe("Why it could not be decoded"),
  }),
  async run(context, input) {
    const { row, open, masking, inStore } = await openValue(context, input);
    return { ...row, ...(await valueText(open, masking, context.signal)), textLimit: TEXT_LIMIT, inStore };
  },
});

export const downloadXcom = operation({
  route: "GET /api/xcoms/{id}/raw",
  summary: "The stored value, as a download",
  needs: "xcoms",
  input: valueInput,
  output: download,
  async run(context, input) {
    const { row, open, masking } = await openValue(context, input);
    const { extension, chunks } = await valueDownload(open, masking, context.signal);
    return { body: toWebStream(chunks), fileName: downloadName(row, extension) };
  },
});

export const xcomRow = operation({
  route: "GET /api/xcoms/{id}/row",
  summary: "One XCom, as the grid lists it",
  internal: true,
  needs: "xcoms",
  input: byId,
  output: xcomModel,
  run: ({ source }, { id }) => source.xcom(id),
});

export const xcomContent = operation({
  route: "GET /api/xcoms/{id}/content",
  summary: "A value in the form that the viewer loads",
  internal: true,
  needs: "xcoms",
  input: valueInput.extend({ decode: switchParameter }),
  output: download,
  async run(context, input) {
    const { open, masking, inStore } = await openValue(context, input);
    const { format, chunks } = await valueContent(open, masking, input.decode, context.signal);
    return {
      body: toWebStream(chunks),
      headers: { "X-Value-Format": format, "X-Value-In-Store": String(inStore) },
    };
  },
});

export const findXcom = operation({
  route: "GET /api/xcom",
  summary: "One XCom by its names, from the last run that has it unless one is named",
  needs: "xcoms",
  input: z.object({
    dag: idParameter,
    task: idParameter,
    key: z.string().max(512).default(RETURN_KEY),
    run: runIdParameter.optional(),
    map: wholeNumber(-1, 2 ** 31 - 1)
      .optional()
      .describe("The index of a mapped task"),
    iteration: wholeNumber(0, 2 ** 31 - 1).optional(),
  }),
  output: xcomModel,
  run: ({ source }, name) => namedXcom(source, name),
});

export const xcomJson = operation({
  route: "GET /api/xcoms/{id}/json",
  summary: "A value, or a part of it, as plain JSON with every digit. One in the object store is loaded",
  needs: "xcoms",
  input: byId.extend({
    reveal: revealParameter,
    path: z.string().max(2000).default("").describe("A part of the value, as a JSON Pointer such as /rows/0"),
    indent: switchParameter,
  }),
  output: download,
  async run(context, { path, indent, ...input }) {
    const { open, masking } = await openValue(context, { ...input, source: "row" }, true);
    return {
      body: toWebStream(await valueJson(open, masking, { path, indent }, context.signal)),
      mediaType: "application/json",
    };
  },
});
