import type { DagSet, Scope } from "@/lib/viewer";

type Share = "all" | "some" | "none";

/** As much of a scope as the browser needs, since the whole can name thousands of DAGs. */
export interface Sight {
  runs: Share;
  xcoms: Share;
  /** Where some XComs may be read: the DAGs known to show their runs, but not their XComs. */
  withoutXcoms: string[];
}

export function sightOf({ dags, xcoms, undecided = [] }: Scope): Sight {
  const share = (set: DagSet): Share =>
    set === "all" ? "all" : set.length + undecided.length > 0 ? "some" : "none";
  const readable = new Set(xcoms);
  const withoutXcoms =
    dags === "all" || share(xcoms) !== "some" ? [] : dags.filter((dagId) => !readable.has(dagId));
  return { runs: share(dags), xcoms: share(xcoms), withoutXcoms };
}
