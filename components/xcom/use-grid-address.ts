"use client";

import { useCallback } from "react";
import { FILTER_PARAMS, LIST_PARAMS } from "@/features/grid/address";
import { NAME_FIELDS } from "@/lib/airflow/filter";
import type { ParamChanges } from "@/lib/url";
import { useAddress } from "../ui/use-address";

/** State that belongs to one XCom and means nothing for the next. */
export const NO_ROW_STATE = { view: null, path: null, try: null, line: null };
export const NO_PANEL = { xcom: null, tab: null, ...NO_ROW_STATE };
export const CLEAR_FILTERS: ParamChanges = Object.fromEntries(FILTER_PARAMS.map((name) => [name, null]));

/** `first` is the number of the page's first row, as counted while paging. */
const NAMES: string[] = [...LIST_PARAMS, "first", ...Object.keys(NO_PANEL)];

export function useGridAddress() {
  const [params, change] = useAddress(NAMES);
  /** Starts from the first page unless the changes hold a cursor. */
  const go = useCallback(
    (changes: ParamChanges) => change({ cursor: null, first: null, ...changes }, "push"),
    [change],
  );
  return { params, go, change };
}

/** Filters by exact names, in place of any "contains" filter of the same field, which would be an alternative. */
export const onlyThese = (names: ParamChanges): ParamChanges => ({
  ...Object.fromEntries(NAME_FIELDS.filter((field) => field in names).map((field) => [`${field}_has`, null])),
  ...names,
});
