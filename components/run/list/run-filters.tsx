import Form from "next/form";
import Link from "next/link";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { RUN_STATES } from "@/features/run/address";
import { withParams } from "@/lib/url";

export function RunFilters({ params, children }: { params: URLSearchParams; children: ReactNode }) {
  const chosen = params.get("state")?.trim().toLowerCase() || null;
  const typed = params.get("dag_has") ?? "";
  return (
    <div className="flex shrink-0 flex-wrap items-center gap-2 border-b px-3 py-1.5">
      <Form action="/runs" prefetch={false}>
        <input
          key={typed}
          type="search"
          name="dag_has"
          aria-label="Part of a DAG id"
          placeholder="Part of a DAG id, then Enter"
          defaultValue={typed}
          className="field w-58"
        />
        {chosen && <input type="hidden" name="state" value={chosen} />}
      </Form>
      <nav aria-label="State" className="mr-auto flex">
        {[null, ...RUN_STATES].map((state) => (
          <Link
            key={state ?? "all"}
            prefetch={false}
            href={withParams("/runs", { state, cursor: null }, params)}
            aria-current={state === chosen || undefined}
            className={`${buttonClass("quiet")} capitalize aria-[current]:bg-accent-soft aria-[current]:text-accent`}
          >
            {state ?? "all"}
          </Link>
        ))}
      </nav>
      {children}
    </div>
  );
}
