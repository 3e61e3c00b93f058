import { useEffect, useRef, useState } from "react";
import type { Submission, Triggered } from "@/features/trigger/models";
import { newRunId, UNCONFIRMED } from "@/features/trigger/submission";
import type { Outcome } from "@/lib/errors";
import type { Problem } from "@/lib/problem";
import { useActions } from "../ui/actions";
import { useAnnounce } from "./late-outcome";

const NO_ANSWER: Problem = {
  code: UNCONFIRMED,
  message:
    "XCom Browser did not answer. Triggering again looks for the run first, so it is never made twice.",
};

/** Sends one trigger at a time. After one that got no answer, the next takes its run id, so that it can be looked for. */
export function useSubmit(onTriggered: (triggered: Triggered) => void) {
  const [act, announce] = [useActions(NO_ANSWER), useAnnounce()];
  const [outcome, setOutcome] = useState<Outcome<Triggered>>();
  const [sending, setSending] = useState(false);
  // A ref, because the second click of a double click can come before the button is drawn disabled.
  const taken = useRef(false);
  const unconfirmed = useRef<string>(undefined);

  const open = useRef(true);
  useEffect(() => {
    open.current = true;
    return () => {
      open.current = false;
    };
  }, []);

  async function submit(request: Omit<Submission, "repeated">) {
    if (taken.current) return;
    taken.current = true;
    setSending(true);
    const runId = request.runId || unconfirmed.current || newRunId();
    const answer = await act("trigger", { ...request, runId, repeated: runId === unconfirmed.current });
    if (!open.current) return announce(answer);
    setOutcome(answer);
    setSending(false);
    if (answer.ok) return onTriggered(answer.value);
    if (answer.error.code === UNCONFIRMED) unconfirmed.current = runId;
    taken.current = false;
  }

  return { submit, sending, outcome };
}
