import clsx from "clsx";
import { ExternalLink, ScrollText } from "lucide-react";
import Link from "next/link";
import { exceptionLine, failedLabel, frameLine } from "@/features/failure/markdown";
import type { FailedTask } from "@/features/failure/models";
import { taskLabel } from "@/lib/airflow/run";
import type { RunRef } from "@/lib/airflow/xcom";
import { addressParams, runHref } from "@/lib/links";
import { withParams } from "@/lib/url";
import { buttonClass } from "../ui/button";
import { Sentence } from "../ui/sentence";
import { CopyInputs } from "../xcom/copy-inputs";

function Raised({ task: { exception, frame, causes, output, known } }: { task: FailedTask }) {
  return (
    <>
      {known && <p className="whitespace-pre-line wrap-anywhere">{known}</p>}
      {(exception || output.length > 0) && (
        <div className="flex flex-col gap-1 rounded-md bg-raised px-3 py-2 font-mono text-xs whitespace-pre-wrap wrap-anywhere">
          {exception && <p className="line-clamp-6 font-semibold text-bad">{exceptionLine(exception)}</p>}
          {frame && <p className="text-muted">{frameLine(frame)}</p>}
          {frame?.text && <p className="pl-4">{frame.text}</p>}
          {causes.map((cause) => (
            <p key={exceptionLine(cause)} className="line-clamp-3">
              <span className="font-sans text-muted">Caused by</span> {exceptionLine(cause)}
            </p>
          ))}
          {output.length > 0 && (
            <p>
              <span className="block font-sans text-muted">Last printed</span>
              {output.join("\n")}
            </p>
          )}
        </div>
      )}
    </>
  );
}

export function FailedTaskCard({ run: { dagId, runId }, task }: { run: RunRef; task: FailedTask }) {
  const { taskId, log, instances, suspects, verdict, unchecked, airflowLink } = task;
  const instance = { dagId, runId, ...task };
  return (
    <article aria-label={failedLabel(task)} className="flex flex-col gap-2 rounded-lg border p-3 pt-1.5">
      <div className="flex flex-wrap items-center gap-x-1">
        <h3 className="mr-auto font-mono font-semibold wrap-anywhere">
          <Link prefetch={false} href={runHref(instance)} className="inline-block leading-6 hover:underline">
            {failedLabel(task)}
          </Link>
        </h3>
        {log && (
          <Link
            prefetch={false}
            href={withParams("/run", { ...addressParams(instance), tab: "log", ...log })}
            className={buttonClass("quiet")}
          >
            <ScrollText size={13} /> Log at this line
          </Link>
        )}
        <CopyInputs task={instance} />
        {airflowLink && (
          <a href={airflowLink} target="_blank" rel="noreferrer" className={buttonClass("quiet")}>
            <ExternalLink size={13} /> Clear it in Airflow
          </a>
        )}
      </div>
      <Raised task={task} />
      {instances.length > 0 && (
        <ul aria-label="Failed map indexes" className="max-h-32 overflow-auto font-mono text-xs">
          {instances.map((one) => (
            <li
              key={taskLabel({ ...one, taskId })}
              className="truncate leading-6"
              title={one.message ?? undefined}
            >
              <Link prefetch={false} href={runHref({ ...instance, ...one })} className="link">
                Index {one.mapIndex}
              </Link>{" "}
              {one.mapName && <span className="tag">{one.mapName}</span>}{" "}
              {one.item !== null && (
                <>
                  <span className="font-sans text-muted">received</span> {one.item}
                </>
              )}
            </li>
          ))}
        </ul>
      )}
      {suspects.length > 0 && (
        <ol aria-label="Suspects" className="flex flex-col gap-1">
          {suspects.map(({ message, named, href }) => (
            <li key={message} className="flex items-baseline gap-2">
              <span
                className={clsx(
                  "tag w-20 shrink-0 text-center",
                  named && "border-warn/40 bg-warn-soft text-warn",
                )}
              >
                {named ? "strong lead" : "lead"}
              </span>
              <p className="min-w-0 wrap-anywhere">
                <Sentence text={message} />{" "}
                <Link prefetch={false} href={href} className="link text-xs">
                  Evidence
                </Link>
              </p>
            </li>
          ))}
        </ol>
      )}
      <p className={clsx("wrap-anywhere", suspects.length > 0 && "text-xs text-muted")}>
        <Sentence text={verdict} />
      </p>
      {unchecked.length > 0 && (
        <p className="text-xs text-muted wrap-anywhere">
          <Sentence text={unchecked.join(" ")} />
        </p>
      )}
    </article>
  );
}
