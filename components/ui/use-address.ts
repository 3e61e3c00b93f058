"use client";

import { parseAsNativeArrayOf, parseAsString, useQueryStates } from "nuqs";
import { useCallback, useMemo } from "react";
import type { ParamChanges } from "@/lib/url";
import { toSearchParams, withParams } from "@/lib/url";

const VALUES = parseAsNativeArrayOf(parseAsString);

/**
 * Some parameters of the page's address, and the way to change them. A change shows at once, and asks the
 * server for no page, so that it cannot overtake another.
 */
export function useAddress<Name extends string>(names: readonly Name[]) {
  const [lists, setLists] = useQueryStates(Object.fromEntries(names.map((name) => [name, VALUES])));
  const query = withParams("", lists);
  const params = useMemo(() => new URLSearchParams(query), [query]);
  const change = useCallback(
    (changes: Partial<Record<Name, ParamChanges[string]>>, history: "push" | "replace" = "replace") => {
      // All of them are written: Next's router may for a moment put back an address that it is late with.
      const changed = (current: Record<string, string[]>) => {
        const all = toSearchParams({ ...current, ...changes });
        return Object.fromEntries(
          Object.keys(current).map((name) => [name, all.has(name) ? all.getAll(name) : null]),
        );
      };
      void setLists(changed, { history });
    },
    [setLists],
  );
  return [params, change] as const;
}
