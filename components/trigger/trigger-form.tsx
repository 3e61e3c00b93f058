import Link from "next/link";
import { useRouter } from "next/navigation";
import { Fragment, type ReactNode, type SubmitEvent, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { DagForm, ParamField } from "@/features/trigger/models";
import { checked } from "@/lib/errors";
import { runGridHref } from "@/lib/links";
import { parseTypedTime } from "@/lib/time";
import { Button } from "../ui/button";
import { useUnsaved } from "../ui/dialog";
import { Notice } from "../ui/notice";
import { usePreferences } from "../ui/preferences";
import { Time } from "../ui/time";
import { Labelled } from "./labelled";
import { ParamInput } from "./param-input";
import { PausedWords } from "./paused-words";
import { useConfEditor } from "./use-conf-editor";
import { useSubmit } from "./use-submit";

interface TriggerFormProps {
  form: DagForm;
  onDone(): void;
  /** Goes before the buttons. */
  children: ReactNode;
}

export function TriggerForm({ form, onDone, children }: TriggerFormProps) {
  const { dag, fields, withheld, earlierDate } = form;
  const router = useRouter();
  const [{ zone }] = usePreferences();
  const editor = useConfEditor(form.conf);
  const [runId, setRunId] = useState("");
  const [typedDate, setTypedDate] = useState("");
  // Problems wait for the first attempt, so that a half-typed value is not scolded.
  const [attempted, setAttempted] = useState(false);
  const date = checked(() => (typedDate.trim() ? parseTypedTime(typedDate, zone).start : undefined));
  const { submit, sending, outcome } = useSubmit(({ run, warning }) => {
    if (warning) return;
    router.push(runGridHref(run));
    onDone();
  });
  useUnsaved(editor.text !== form.conf && !sending && !outcome?.ok);
  const element = useRef<HTMLFormElement>(null);
  useEffect(() => element.current?.querySelector<HTMLElement>("input, textarea, select")?.focus(), []);

  function onSubmit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    flushSync(() => setAttempted(true));
    const invalid = element.current?.querySelector<HTMLElement>('[aria-invalid="true"]');
    if (invalid) return invalid.focus();
    const unpause = event.nativeEvent.submitter?.getAttribute("name") === "unpause";
    submit({ dagId: dag.dagId, conf: editor.text, runId: runId.trim(), logicalDate: date.value, unpause });
  }

  function input(field: ParamField) {
    const { text, problem } = editor.field(field);
    const onChange = (typed: string) => editor.editField(field, typed);
    return (
      <ParamInput key={field.name} {...{ field, text, onChange }} problem={attempted ? problem : undefined} />
    );
  }

  const busy = sending || outcome?.ok;
  const future = date.value && Date.parse(date.value) > Date.now();
  return (
    <form ref={element} onSubmit={onSubmit} noValidate className="flex flex-col gap-3">
      {dag.isPaused && (
        <Notice tone="warning">
          <PausedWords dagId={dag.dagId} schedule={dag.schedule} />
        </Notice>
      )}
      {dag.description && <p className="text-muted">{dag.description}</p>}
      {withheld.length > 0 && (
        <Notice tone="warning">
          Not copied from the earlier run, being secret or not JSON: <code>{withheld.join(", ")}</code>. Enter
          what the new run needs.
        </Notice>
      )}
      {earlierDate && (
        <Notice>
          The earlier run's logical date, <Time iso={earlierDate} withZone />, is not copied: Airflow allows
          one run for each. To run that date again, clear that run in Airflow.
        </Notice>
      )}
      <div className="grid gap-x-5 gap-y-3 md:grid-cols-2">
        <fieldset
          disabled={Boolean(editor.problem)}
          className="flex min-w-0 flex-col gap-2 disabled:opacity-60"
        >
          {fields.length === 0 && (
            <p className="text-muted">This DAG declares no parameters. Its tasks can still read a conf.</p>
          )}
          {[...new Set([undefined, ...fields.map(({ section }) => section)])].map((section) => (
            <Fragment key={section ?? ""}>
              {section && <h3 className="mt-2 border-b pb-1 font-semibold">{section}</h3>}
              {fields.filter((field) => field.section === section).map(input)}
            </Fragment>
          ))}
        </fieldset>
        <Labelled label="Conf" hint="JSON, sent with every digit" problem={editor.problem}>
          {(control) => (
            <textarea
              {...control}
              rows={6}
              className={`${control.className} grow`}
              value={editor.text}
              onChange={(event) => editor.editText(event.target.value)}
            />
          )}
        </Labelled>
        <Labelled
          label="Logical date"
          hint={`optional, in ${zone}`}
          help={date.value && `${date.value}${future ? ". Airflow may hold the run until then." : ""}`}
          problem={attempted ? date.problem : undefined}
        >
          {(control) => (
            <input
              {...control}
              placeholder="2026-11-04 13:30"
              value={typedDate}
              onChange={(event) => setTypedDate(event.target.value)}
            />
          )}
        </Labelled>
        <Labelled label="Run id" hint="optional">
          {(control) => (
            <input
              {...control}
              placeholder="manual__ and the time"
              maxLength={250}
              value={runId}
              onChange={(event) => setRunId(event.target.value)}
            />
          )}
        </Labelled>
      </div>
      {outcome && !outcome.ok && !sending && (
        <Notice tone="error" className="whitespace-pre-line">
          {outcome.error.message}
        </Notice>
      )}
      {outcome?.ok && outcome.value.warning && (
        <Notice tone="warning">
          {outcome.value.warning}{" "}
          <Link href={runGridHref(outcome.value.run)} onClick={onDone} className="link">
            Open the run
          </Link>
        </Notice>
      )}
      <div className="flex flex-wrap items-center justify-end gap-2">
        <span className="mr-auto">{children}</span>
        {/* Enter presses the first of these, which never unpauses. */}
        <Button type="submit" variant={dag.isPaused ? "plain" : "primary"} disabled={busy}>
          {sending ? "Triggering…" : dag.isPaused ? "Trigger, leave paused" : "Trigger run"}
        </Button>
        {dag.isPaused && (
          <Button type="submit" name="unpause" variant="primary" disabled={busy}>
            Trigger and unpause
          </Button>
        )}
      </div>
    </form>
  );
}
