import type { Scope } from "@/lib/auth/viewer";
import { Notice } from "../ui/notice";

/** Without it, a missing permission would look like an Airflow in which nothing was ever pushed. */
export function ScopeNotice({ scope: { dags, xcoms, undecided } }: { scope: Scope }) {
  if (xcoms.length > 0 || undecided?.length) return null;
  return (
    <aside aria-label="Permissions" className="px-3 pt-2">
      <Notice tone="warning">
        {dags.length > 0
          ? "Airflow does not let you read XComs, so none are shown or counted here. Ask for read on XComs."
          : "Airflow lets you read no runs, so nothing is shown here. Ask for read on DAG Runs and Task Instances."}
      </Notice>
    </aside>
  );
}
