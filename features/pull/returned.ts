import type { Pulled, PullResult } from "@/lib/pull/types";
import { clip } from "@/lib/text/text";
import { MAX_ITEMS, type StoredXcom } from "./answer";
import type { Returned } from "./models";

const MAX_TEXT_LENGTH = 300;

export const pulledItems = <X>(result: PullResult<X>): Pulled<X>[] =>
  result.shape === "list" ? result.items : result.shape === "scalar" ? [result.item] : [];

export const xcomsOf = <X>(result: PullResult<X>): X[] =>
  pulledItems(result).flatMap((item) => (item.from === "xcom" ? [item.xcom] : []));

export function returned(result: PullResult<StoredXcom>, fallback = "None"): Returned {
  const all = pulledItems(result);
  const items = all.slice(0, MAX_ITEMS).map((item) => {
    if (item.from !== "xcom") return { row: null, text: item.from === "default" ? fallback : "None" };
    const { isNone, ...row } = item.xcom;
    return { row, text: isNone ? "None" : row.preview };
  });
  const cut = all.length > items.length;
  const joined = clip([...items.map(({ text }) => text), ...(cut ? ["…"] : [])].join(", "), MAX_TEXT_LENGTH);
  const isList = result.shape === "list";
  return {
    shape: result.shape,
    text: result.shape === "error" ? "an error" : isList ? `[${joined}]` : joined,
    items,
    cut,
    lazy: isList && result.lazy,
    ordered: !isList || result.ordered,
  };
}
