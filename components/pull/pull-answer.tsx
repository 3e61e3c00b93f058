import Link from "next/link";
import type { Caller } from "@/features/pull/answer";
import type { AirflowVersion, PullAnswer, Returned } from "@/features/pull/models";
import type { XcomRow } from "@/lib/airflow/models";
import { taskLabel } from "@/lib/airflow/run";
import { pullHref } from "@/lib/links";
import { buttonClass } from "../ui/button";
import { CopyButton } from "../ui/copy-button";
import { Notice } from "../ui/notice";
import { XcomLink } from "../xcom/xcom-link";

const SOURCES: Record<AirflowVersion["source"], string> = {
  api: "as its REST API reports",
  demo: "which the demo follows",
  chosen: "as you chose",
  inferred: "inferred from the database",
};

function origin(row: XcomRow, caller: Caller): string {
  const place = [row.dagId !== caller.dagId && row.dagId, row.runId !== caller.runId && row.runId];
  return [taskLabel(row), row.key, ...place].filter(Boolean).join(" · ");
}

function Result({ title, returns, caller }: { title: string; returns: Returned; caller: Caller }) {
  const { shape, text, items, cut, lazy, ordered } = returns;
  const notes = [
    lazy && "It is a lazy sequence, not a list: wrap it in list() to print or push it.",
    !ordered && "Airflow leaves the order of some items to the database.",
    cut && `Only the first ${items.length} items are shown.`,
  ];
  const numbered = items.map((item, place) => ({ ...item, place }));
  return (
    <section aria-label={title} className="flex flex-col gap-1">
      <h2 className="font-medium">{shape === "error" ? "It raises" : title}</h2>
      <output className="rounded-md border bg-raised px-3 py-2 font-mono text-sm wrap-anywhere">
        {text}
      </output>
      <p className="text-xs text-muted empty:hidden">{notes.filter(Boolean).join(" ")}</p>
      {items.some(({ row }) => row) && (
        <ol className="max-h-80 overflow-auto">
          {numbered.map(({ row, text, place }) => (
            <li key={place} className="flex min-h-6 items-center font-mono text-xs">
              {shape === "list" && <span className="w-8 shrink-0 text-muted">[{place}]</span>}
              {row ? (
                <XcomLink row={row} label={origin(row, caller)} />
              ) : (
                <span className="px-1 text-muted">{text}</span>
              )}
            </li>
          ))}
        </ol>
      )}
    </section>
  );
}

export function PullAnswerView({ caller, answer }: { caller: Caller; answer: PullAnswer }) {
  const { returns, whenItRan, findings, reason, version } = answer;
  const airflow = version.source === "chosen" ? version.range : null;
  return (
    <div className="flex flex-col gap-4">
      {whenItRan && (
        <Result title="When the task ran, of what is still stored" returns={whenItRan} caller={caller} />
      )}
      <Result title={whenItRan ? "Now it returns" : "It returns"} returns={returns} caller={caller} />
      <section aria-label="Why" className="flex flex-col gap-2">
        <h2 className="font-medium">Why</h2>
        {findings.length === 0 && <p className="wrap-anywhere">{reason}</p>}
        {findings.map(({ message, fix }, at) => (
          <Notice key={message} tone={at === 0 ? "warning" : "info"}>
            {message}
            {fix && (
              <div className="mt-2 flex flex-col gap-1">
                <code className="rounded border bg-page px-2 py-1.5 text-xs">{fix.call}</code>
                <div className="flex items-center gap-1 text-xs">
                  <span className="flex-1 truncate">
                    returns <code>{fix.returns}</code>
                  </span>
                  <CopyButton text={fix.call} />
                  <Link
                    prefetch={false}
                    href={pullHref(caller, { call: fix.call, airflow })}
                    className={buttonClass()}
                  >
                    Try it
                  </Link>
                </div>
              </div>
            )}
          </Notice>
        ))}
      </section>
      <p className="text-xs text-muted">
        By the rules of Airflow {version.range ?? version.number}, {SOURCES[version.source]}. Values are
        masked previews; each opens in full.
      </p>
    </div>
  );
}
