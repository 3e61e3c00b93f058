"use client";

import { type ReactNode, useState, useTransition } from "react";
import type { InputOf } from "@/features/api/registry";
import type { ChangeResult } from "@/features/edit/models";
import type { Diff } from "@/lib/diff/models";
import type { Problem } from "@/lib/problem";
import { useActions } from "../ui/actions";
import { Button } from "../ui/button";
import { Notice } from "../ui/notice";
import { useReload } from "../ui/use-api";
import { ChangeList } from "../xcom/change-list";

const UNANSWERED: Problem = {
  code: "unreachable",
  message:
    "XCom Browser did not answer, so the change may or may not have been made. Check the value before trying again.",
};

const VERBS = { addXcom: "Add", editXcom: "Save", deleteXcom: "Delete" };

type Kind = keyof typeof VERBS;

interface ChangeFormProps<Name extends Kind> {
  kind: Name;
  change: InputOf<Name>;
  onDone(result: ChangeResult): void;
  /** What to offer beside a failure. */
  remedy?(problem: Problem): ReactNode;
  children: ReactNode;
}

/** Two steps: the server describes the change, and only that very change can then be made. */
export function ChangeForm<Name extends Kind>({
  kind,
  change,
  onDone,
  remedy,
  children,
}: ChangeFormProps<Name>) {
  const [act, reload] = [useActions(UNANSWERED), useReload()];
  const [answer, setAnswer] = useState<{ asked: string; diff?: Diff; error?: Problem }>();
  const [busy, startTransition] = useTransition();
  const asked = JSON.stringify(change);
  const { diff, error } = answer?.asked === asked ? answer : { diff: undefined, error: undefined };
  // A deletion's form already shows all there is to review.
  const reviewed = diff !== undefined || kind === "deleteXcom";

  const submit = async () => {
    const outcome = await act<Kind>(kind, { ...change, preview: !reviewed });
    if (!outcome.ok) return setAnswer({ asked, error: outcome.error });
    if (!outcome.value.done) return setAnswer({ asked, diff: outcome.value.diff });
    onDone(outcome.value);
    reload();
  };
  return (
    <form
      className="flex flex-col gap-3"
      onSubmit={(event) => {
        event.preventDefault();
        if (!busy) startTransition(submit);
      }}
    >
      {children}
      {diff && (
        <section aria-label="The change" className="max-h-64 shrink-0 overflow-auto rounded-md border">
          <ChangeList diff={diff} />
        </section>
      )}
      {error && (
        <Notice tone="error">
          {error.message} {remedy?.(error)}
        </Notice>
      )}
      <div className="flex items-center justify-between gap-3">
        <p className="text-xs text-muted">Tasks that already ran are not run again.</p>
        <Button
          type="submit"
          variant={kind === "deleteXcom" ? "danger" : "primary"}
          aria-busy={busy}
          className="aria-busy:opacity-50"
          disabled={diff?.changes.length === 0}
          // The second click of a double click must not confirm what the first has only just shown.
          onClick={(event) => event.detail > 1 && event.preventDefault()}
        >
          {reviewed ? VERBS[kind] : "Review"}
        </Button>
      </div>
    </form>
  );
}
