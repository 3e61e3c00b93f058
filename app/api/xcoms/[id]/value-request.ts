import type { ApiRequest } from "@/app/api/route-helpers";
import { findXcom } from "@/db/queries/find-xcom";
import { streamStoredValue } from "@/db/xcoms/value";
import { valueQuery } from "@/features/value/request";
import type { OpenValue } from "@/features/value/serve";
import { findObject, openObject } from "@/features/value/store/open";
import type { Masking } from "@/lib/decoding/jobs";
import { AppError } from "@/lib/errors";
import { parseQuery, switchParameter } from "@/lib/operations/input";
import { getConfig } from "@/lib/settings";

export type ValueRoute = { id: string };

export const viewerQuery = valueQuery.extend({ decode: switchParameter });

/** The row a request names, and how to read and mask the value it asks for. */
export async function valueRequest({ params, query, signal }: ApiRequest<ValueRoute>) {
  const { reveal, decode, source } = parseQuery(viewerQuery, query);
  const { sensitiveNames, xcomStore } = getConfig();
  const row = await findXcom(params.id);
  const masking: Masking = reveal ? null : { key: row.key, sensitiveNames };
  const openRow: OpenValue = (atMost) => streamStoredValue(row.id, signal, atMost);
  const object = row.type === "str" ? await findObject(openRow, xcomStore) : null;
  if (source === "store" && !object) {
    const message = "This value is not a path under `--xcom-store`, so there is nothing to load.";
    throw new AppError("not_in_store", message, 404);
  }
  const open = source === "store" && object ? await openObject(object) : openRow;
  return { row, open, masking, decode, inStore: object !== null };
}
