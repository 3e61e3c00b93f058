"use client";

import { type ReactNode, useState, useTransition } from "react";
import type { ChangeAction, ChangeResult, XcomChange } from "@/features/edit/types";
import { refusalOf } from "@/lib/action-refusal";
import type { Diff } from "@/lib/diff/types";
import type { Problem } from "@/lib/errors";
import { ChangeList } from "../history/change-list";
import { Button } from "../ui/button";
import { Notice } from "../ui/notice";

const UNANSWERED: Problem = {
  code: "unreachable",
  message:
    "XCom Browser did not answer, so the change may or may not have been made. Check the value before trying again.",
};

const VERBS = { add: "Add", edit: "Save", delete: "Delete" };

interface ChangeFormProps {
  change: XcomChange;
  action: ChangeAction;
  onDone(result: ChangeResult): void;
  /** What to offer beside a failure. */
  remedy?(problem: Problem): ReactNode;
  children: ReactNode;
}

/** Two steps: the server describes the change, and only that very change can then be made. */
export function ChangeForm({ change, action, onDone, remedy, children }: ChangeFormProps) {
  const [answer, setAnswer] = useState<{ asked: string; diff?: Diff; error?: Problem }>();
  const [busy, startTransition] = useTransition();
  const asked = JSON.stringify(change);
  const { diff, error } = answer?.asked === asked ? answer : { diff: undefined, error: undefined };
  // A deletion's form already shows all there is to review.
  const reviewed = diff !== undefined || change.kind === "delete";

  const submit = async () => {
    const outcome = await action({ ...change, preview: !reviewed }).catch(refusalOf);
    if (!outcome?.ok) setAnswer({ asked, error: outcome?.error ?? UNANSWERED });
    else if (outcome.value.done) onDone(outcome.value);
    else setAnswer({ asked, diff: outcome.value.diff });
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
          variant={change.kind === "delete" ? "danger" : "primary"}
          aria-busy={busy}
          className="aria-busy:opacity-50"
          disabled={diff?.changes.length === 0}
          // The second click of a double click must not confirm what the first has only just shown.
          onClick={(event) => event.detail > 1 && event.preventDefault()}
        >
          {reviewed ? VERBS[change.kind] : "Review"}
        </Button>
      </div>
    </form>
  );
}
