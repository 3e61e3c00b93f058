"use client";

import Link from "next/link";
import { createContext, type ReactNode, useContext, useState } from "react";
import type { TriggerActions, Triggered } from "@/features/trigger/submission";
import type { Outcome } from "@/lib/errors";
import { runGridHref } from "@/lib/links";
import { Notice } from "../ui/notice";

interface Triggering extends TriggerActions {
  /** Tells how a trigger ended whose form was closed meanwhile. */
  announce(outcome: Outcome<Triggered>): void;
}

const Actions = createContext<Triggering | null>(null);

/** The layout hands the server actions in once, so that a trigger button can stand on any page. */
export function TriggerActionsProvider({ children, ...actions }: TriggerActions & { children: ReactNode }) {
  const [late, announce] = useState<Outcome<Triggered>>();
  const dismiss = () => announce(undefined);
  return (
    <Actions value={{ ...actions, announce }}>
      {children}
      {late && (
        <Notice tone={late.ok ? "info" : "error"} className="fixed right-3 bottom-12 z-10 max-w-sm shadow-lg">
          {late.ok
            ? `${late.value.run.dagId} was triggered. ${late.value.warning ?? ""}`
            : late.error.message}{" "}
          {late.ok && (
            <Link prefetch={false} href={runGridHref(late.value.run)} onClick={dismiss} className="link mr-2">
              Open the run
            </Link>
          )}
          <button type="button" onClick={dismiss} className="link">
            Dismiss
          </button>
        </Notice>
      )}
    </Actions>
  );
}

export function useTriggerActions(): Triggering {
  const actions = useContext(Actions);
  if (!actions) throw new Error("TriggerActionsProvider is missing from the layout.");
  return actions;
}
