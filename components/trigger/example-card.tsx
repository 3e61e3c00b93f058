import Link from "next/link";
import type { Example } from "@/features/trigger/examples";
import type { Dag } from "@/lib/airflow/models";
import { withParams } from "@/lib/url";
import { buttonClass } from "../ui/button";
import { CopyButton } from "../ui/copy-button";
import { TriggerButton } from "./trigger-button";

const PYTHON_TOKEN =
  /("""[\s\S]*?"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|#.*|@\w[\w.]*|\b(?:def|class|return|with|as|if|else|for|in|is|not|import|from|try|except|raise|None|True|False)\b)/;
const TOKEN_COLOURS: Record<string, string> = {
  '"': "text-good",
  "'": "text-good",
  "#": "text-muted italic",
};

interface ExampleCardProps {
  example: Example;
  /** Undefined when Airflow does not have it. */
  dag?: Dag;
  canTrigger: boolean;
}

export function ExampleCard({ example: { dagId, teaches, source }, dag, canTrigger }: ExampleCardProps) {
  return (
    <article aria-label={dagId} className="rounded-lg border">
      <div className="flex flex-wrap items-start gap-x-3 gap-y-2 px-3 pt-2.5">
        <div className="min-w-36 flex-1">
          <h2 className="inline font-mono font-semibold">{dagId}</h2>{" "}
          {dag?.isPaused && <span className="tag">Paused</span>}
          <p className="mt-0.5">{teaches}</p>
        </div>
        {dag && (
          <Link prefetch={false} href={withParams("/", { dag: dagId })} className={buttonClass()}>
            XComs
          </Link>
        )}
        {dag && canTrigger && <TriggerButton dagId={dagId} />}
      </div>
      <details>
        <summary className="px-3 py-2 text-muted hover:text-ink">Python source</summary>
        <div className="relative rounded-b-lg border-t bg-raised">
          <div className="absolute top-1 right-1 rounded-md bg-raised">
            <CopyButton text={source} />
          </div>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it */}
          <pre tabIndex={0} className="overflow-x-auto p-3 text-xs leading-5">
            {source.split(PYTHON_TOKEN).map((piece, index) =>
              index % 2 === 0 ? (
                piece
              ) : (
                // biome-ignore lint/suspicious/noArrayIndexKey: the pieces of one text never move
                <span key={index} className={TOKEN_COLOURS[piece.charAt(0)] ?? "text-accent"}>
                  {piece}
                </span>
              ),
            )}
          </pre>
        </div>
      </details>
    </article>
  );
}
