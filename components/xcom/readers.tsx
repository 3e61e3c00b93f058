"use client";

import clsx from "clsx";
import Link from "next/link";
import type { XcomRow } from "@/lib/airflow/models";
import { dagHref, runHref } from "@/lib/links";
import { Sentence } from "../ui/sentence";
import { useApi } from "../ui/use-api";

const HOW = {
  argument: "takes it as an argument",
  expand: "is mapped over it",
  template: "pulls it in a template",
  code: "pulls it",
};

/** The tasks that read an XCom. In a form, `plain` keeps them from leading away from it. */
export function Readers({ row, plain = false }: { row: XcomRow; plain?: boolean }) {
  const { data, error } = useApi("/api/readers", {
    dag: row.dagId,
    task: row.taskId,
    key: row.key,
    run: row.runId,
  });
  if (!data)
    return (
      <p className="text-muted">
        {error ? `Its readers are not known. ${error.message}` : "Looking for its readers…"}
      </p>
    );
  const { readers, unseen } = data;
  return (
    <section aria-label="Readers" className="flex flex-col gap-1">
      <p className="font-medium">{readers.length > 0 ? "Read by" : "No task is known to read this XCom."}</p>
      <ul className={clsx("empty:hidden", plain && "max-h-24 overflow-auto")}>
        {readers.map(({ dagId, taskId, via, field, line, certainty }) => {
          const name = dagId === row.dagId ? taskId : `${dagId} / ${taskId}`;
          return (
            <li key={name} className="leading-6 wrap-anywhere">
              {plain ? (
                <span className="font-mono text-xs">{name}</span>
              ) : (
                <Link
                  prefetch={false}
                  href={dagId === row.dagId ? runHref({ dagId, runId: row.runId, taskId }) : dagHref(dagId)}
                  className="link font-mono text-xs"
                >
                  {name}
                </Link>
              )}{" "}
              <span className="text-muted">
                {HOW[via]}
                {via === "code" && ` in ${field}(), line ${line}`}
              </span>{" "}
              {certainty === "possible" && (
                <span className="tag" title="The call's arguments are worked out as it runs">
                  possible
                </span>
              )}
            </li>
          );
        })}
      </ul>
      <p className="text-xs text-muted empty:hidden">
        {unseen.length > 0 && <Sentence text={`There may be others. ${unseen.join(" ")}`} />}
      </p>
    </section>
  );
}
