/** `add` is a column besides the usual ones, or besides those named. */
export const OVERVIEW_PARAMS = ["dag", "column", "add", "where", "cursor"] as const;
