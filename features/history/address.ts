import type { ParamChanges } from "@/lib/url";
import { pickParams } from "@/lib/url";

export const HISTORY_PARAMS = ["dag", "task", "key", "map", "cursor", "limit"] as const;
export const COMPARE_PARAMS = ["dag", "run", "base", "task", "map"] as const;
export const DIFF_PARAMS = ["before", "after"] as const;

/** A page holds more than the API's default. */
export const historyParams = (params: ParamChanges | URLSearchParams) => ({
  limit: ["200"],
  ...pickParams(params, HISTORY_PARAMS),
});
