import Link from "next/link";
import type { ReactNode } from "react";
import type { DagList } from "@/features/run/models";
import { dagHref } from "@/lib/links";
import { type ParamChanges, withParams } from "@/lib/url";

export function DagColumn({ dags, params }: { dags: DagList; params: URLSearchParams }) {
  const chosen = params.get("dag")?.trim() || null;
  const item = (changes: ParamChanges, content: ReactNode) => (
    <Link
      key={JSON.stringify(changes)}
      prefetch={false}
      href={typeof changes.dag === "string" ? dagHref(changes.dag) : withParams("/runs", changes, params)}
      aria-current={changes.dag === chosen || undefined}
      className="flex h-7 items-center gap-1.5 px-3 text-xs hover:bg-hover aria-[current]:bg-accent-soft"
    >
      {content}
    </Link>
  );
  return (
    <nav
      aria-label="DAGs"
      className="shrink-0 overflow-auto max-md:max-h-32 max-md:border-b md:w-64 md:border-r"
    >
      {item({ dag: null, cursor: null }, params.get("dag_has") ? "All matching DAGs" : "All DAGs")}
      {params.has("dag_after") && item({ dag_after: null }, <span className="link">First DAGs</span>)}
      {dags.rows.map(({ dagId, isPaused, isStale }) =>
        item(
          { dag: dagId, cursor: null },
          <>
            <span title={dagId} className="flex-1 truncate font-mono">
              {dagId}
            </span>
            {(isStale || isPaused) && <span className="tag">{isStale ? "file gone" : "paused"}</span>}
          </>,
        ),
      )}
      {dags.next && item({ dag_after: dags.next }, <span className="link">More DAGs</span>)}
    </nav>
  );
}
