import Link from "next/link";
import type { XcomRow } from "@/lib/airflow/models";
import { xcomHref } from "@/lib/links";

/** One XCom on one line, which opens it. */
export function XcomLink({ row, label }: { row: XcomRow; label: string }) {
  return (
    <Link
      prefetch={false}
      href={xcomHref(row)}
      className="flex min-h-6 min-w-0 flex-1 items-center gap-2 rounded px-1 font-mono text-xs hover:bg-hover"
    >
      {label && (
        <span title={label} className="max-w-[55%] shrink-0 truncate text-accent">
          {label}
        </span>
      )}
      <span className="flex-1 truncate">{row.preview}</span>
      <span className="tag">{row.type}</span>
    </Link>
  );
}
