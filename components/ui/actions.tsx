"use client";

import type { ReactNode } from "react";
import { createContext, use } from "react";
import type { InputOf, OutputOf } from "@/features/api/registry";
import { refusalOf } from "@/lib/action-refusal";
import type { Outcome } from "@/lib/errors";
import type { Problem } from "@/lib/problem";

type ActionName = "trigger" | "unpause" | "addXcom" | "editXcom" | "deleteXcom";
type Actions = { [Name in ActionName]: (input: InputOf<Name>) => Promise<Outcome<OutputOf<Name>>> };

const ActionsContext = createContext<Actions | null>(null);

/** The layout hands the server actions in once, or none if it is read-only. */
export function ActionsProvider({ actions, children }: { actions: Actions | null; children: ReactNode }) {
  return <ActionsContext value={actions}>{children}</ActionsContext>;
}

export const useMayAct = () => use(ActionsContext) !== null;

/** `unanswered` is the outcome when no answer comes, after which the action may or may not have run. */
export function useActions(unanswered: Problem) {
  const actions = use(ActionsContext);
  return async <Name extends ActionName>(
    name: Name,
    input: InputOf<Name>,
  ): Promise<Outcome<OutputOf<Name>>> =>
    (await actions?.[name](input).catch(refusalOf)) ?? { ok: false, error: unanswered };
}
