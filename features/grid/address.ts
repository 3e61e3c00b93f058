import { NAME_FIELDS } from "@/lib/airflow/filter";
import type { XcomRow } from "@/lib/airflow/models";
import { isPending } from "@/lib/airflow/xcom";
import type { ValueTest } from "@/lib/decoding/value-test";
import { inGroups } from "@/lib/groups";
import type { ParamChanges } from "@/lib/url";
import { pickParams } from "@/lib/url";

/** The filters that only decoding a value can answer, which counts and suggestions leave out. */
export const VALUE_PARAMS = ["q", "where", "secret"] as const;

export const testsValues = ({ search, secret, where }: ValueTest) =>
  search !== undefined || !!secret || !!where?.length;

/** The parameters that choose rows, as opposed to their order or the open panel. */
export const FILTER_PARAMS = [
  ...NAME_FIELDS.flatMap((field) => [field, `${field}_has`] as const),
  ...(["map", "pushed_from", "pushed_to", "logical_from", "logical_to", "internal", "tries"] as const),
  ...VALUE_PARAMS,
] as const;

export const LIST_PARAMS = [...FILTER_PARAMS, "sort", "order", "limit", "cursor"] as const;

/** What the page asks for. */
export const listParams = (address: ParamChanges | URLSearchParams) => ({
  ...pickParams(address, LIST_PARAMS),
  previews: "later",
});

export const DEFAULT_PAGE_SIZE = 50;

const ROWS_PER_REQUEST = 10;
/** Ids are in the address, and a server takes 16 KB of that. */
const MAX_ID_LENGTH = 1000;

/** The pending rows, in the groups in which the page asks for their values. */
export function pendingGroups(rows: XcomRow[]): XcomRow[][] {
  const pending = rows.filter(isPending);
  return inGroups(pending, pending.some(({ id }) => id.length > MAX_ID_LENGTH) ? 2 : ROWS_PER_REQUEST);
}
