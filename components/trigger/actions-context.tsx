"use client";

import { createContext, type ReactNode, useContext } from "react";
import type { TriggerActions } from "@/lib/trigger/submission";

const Actions = createContext<TriggerActions | null>(null);

/** The layout hands the server actions in once, so that a trigger button can stand on any page. */
export function TriggerActionsProvider({ children, ...actions }: TriggerActions & { children: ReactNode }) {
  return <Actions value={actions}>{children}</Actions>;
}

export function useTriggerActions(): TriggerActions {
  const actions = useContext(Actions);
  if (!actions) throw new Error("TriggerActionsProvider is missing from the layout.");
  return actions;
}
