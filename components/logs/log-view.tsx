"use client";

import { ArrowDownToLine } from "lucide-react";
import { useRef, useState } from "react";
import type { TaskRef } from "@/lib/airflow/xcom";
import { logHref, logParams } from "@/lib/links";
import { Button } from "../ui/button";
import { Loading, Notice } from "../ui/notice";
import { usePreferences } from "../ui/preferences";
import { useAddress } from "../ui/use-address";
import { LogFooter } from "./log-footer";
import { LogLines } from "./log-lines";
import { LogSearchBox } from "./log-search-box";
import { LogToolbar } from "./log-toolbar";
import { useLog } from "./use-log";

interface LogViewProps {
  task: TaskRef;
  /** Names the attempt on Airflow 3.4, where a task in a loop has several. */
  attemptId?: string | null;
}

/** A task's log, filling its parent's height. Its state is in the address: `try`, `line`, `level` and `find`. */
export function LogView({ task, attemptId }: LogViewProps) {
  // Keyed, so that revealing one task's secrets never reveals the next one's.
  return <TaskLog key={logHref(task, { attempt: attemptId })} task={task} attemptId={attemptId} />;
}

function TaskLog({ task, attemptId: attempt }: LogViewProps) {
  const [params, setUrl] = useAddress(["try", "line", "level", "find"]);
  const [{ zone }] = usePreferences();
  const [options, setOptions] = useState({ wrap: true, foldChatter: true, reveal: false });
  const line = /^\d{1,15}$/.test(params.get("line") ?? "") ? Number(params.get("line")) : null;
  const level = params.get("level")?.trim().toLowerCase() ?? "";
  const find = params.get("find")?.trim() ?? "";
  const reveal = options.reveal ? 1 : null;

  const following = useRef(line === null);
  const named = { ...logParams(task), attempt, reveal };
  const log = useLog({ ...named, level, try: params.get("try") }, line, following);
  const { page, error } = log;
  const shown = { attempt, try: page?.try || params.get("try") };

  const misaddressed = error?.code === "no_such_try" || error?.code === "bad_parameter";
  const [remedy, applyRemedy] =
    error?.code === "cannot_mask"
      ? ["Reveal secrets", () => setOptions({ ...options, reveal: true })]
      : misaddressed
        ? ["Show the latest try", () => change({ try: null, level: null })]
        : ["Try again", () => log.open(line)];

  function change(changes: { try?: number | null; level?: string | null }) {
    following.current = true;
    setUrl({ ...changes, line: null }, "try" in changes ? "push" : "replace");
  }
  function jump(to: 0 | null) {
    following.current = to === null;
    setUrl({ line: to });
    log.open(to);
  }

  return (
    <section aria-label={`Log of ${task.taskId}`} className="flex h-full min-h-0 min-w-0 flex-1 flex-col">
      <LogToolbar
        page={page ?? log.lastPage}
        level={level}
        options={options}
        onOptions={setOptions}
        onChange={change}
      >
        <LogSearchBox
          query={page && find ? { ...named, ...shown, level, find, zone } : null}
          size={page?.size ?? 0}
          find={find}
          line={line}
        />
      </LogToolbar>
      {log.replaced && (
        <Notice tone="warning" className="m-2">
          The log was cut or replaced while it was open. This is what it holds now.
        </Notice>
      )}
      {error && (
        <Notice tone="error" className="m-2">
          {error.message}{" "}
          <button type="button" className="link" onClick={applyRemedy}>
            {remedy}
          </button>
        </Notice>
      )}
      {!page && !error && <Loading>Reading the log…</Loading>}
      {page?.missing && (
        <Notice className="m-2 overflow-auto whitespace-pre-line">{page.missing.message}</Notice>
      )}
      {page && !page.missing && (
        <>
          <LogLines
            key={page.try}
            log={log}
            page={page}
            line={line}
            following={following}
            view={{
              ...options,
              find,
              lineHref: (line) => logHref(task, { ...shown, line }),
              onLine: (line) => setUrl({ line, try: page.try }),
            }}
          />
          <LogFooter
            page={page}
            query={{ ...named, ...shown }}
            pageHref={logHref(task, { ...shown, line, level, find })}
          >
            <Button variant="quiet" onClick={() => jump(0)}>
              <ArrowDownToLine size={13} className="rotate-180" /> Start
            </Button>
            <Button variant="quiet" onClick={() => jump(null)}>
              <ArrowDownToLine size={13} /> {page.live ? "Follow" : "End"}
            </Button>
          </LogFooter>
        </>
      )}
    </section>
  );
}
