"use client";

import { createContext, type ReactNode, use } from "react";
import type { Sight } from "@/features/auth/sight";
import { Notice } from "../ui/notice";

export const XCOMS_HIDDEN = "Airflow does not let you read these XComs.";

const SightContext = createContext<Sight>({ runs: "all", xcoms: "all", withoutXcoms: [] });

/** Whether Airflow keeps the XComs of this DAG, or without one of all DAGs, from the viewer. */
export function useHidesXcoms(dagId?: string | null): boolean {
  const { xcoms, withoutXcoms } = use(SightContext);
  return xcoms === "none" || (!!dagId && withoutXcoms.includes(dagId));
}

/** Whether "there are none" can be said, and not only "you see none". */
export const useSeesAllXcoms = () => use(SightContext).xcoms === "all";

/** Without its notice, a missing permission would look like an Airflow in which nothing was ever pushed. */
export function SightProvider({ sight, children }: { sight?: Sight; children: ReactNode }) {
  if (!sight) return children;
  return (
    <SightContext value={sight}>
      {sight.xcoms === "none" && (
        <aside aria-label="Permissions" className="px-3 pt-2">
          <Notice tone="warning">
            {sight.runs === "none"
              ? "Airflow lets you read no runs, so nothing is shown here. Ask for read on DAG Runs and Task Instances."
              : "Airflow does not let you read XComs, so none are shown or counted here. Ask for read on XComs."}
          </Notice>
        </aside>
      )}
      {children}
    </SightContext>
  );
}
