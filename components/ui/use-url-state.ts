"use client";

import { useSearchParams } from "next/navigation";
import { type ParamChanges, withParams } from "@/lib/url";

/** Changes the address without asking the server, for state that only client components read. */
export function setUrlState(changes: ParamChanges, mode: "push" | "replace" = "replace"): void {
  history[`${mode}State`](null, "", withParams(location.pathname, changes, location.search));
}

export const useUrlState = () => [useSearchParams(), setUrlState] as const;
