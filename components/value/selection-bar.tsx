import type { ReactNode } from "react";
import { CopyButton } from "@/components/ui/copy-button";
import { clip } from "@/lib/text/text";
import { describeValue } from "@/lib/values/describe";
import { display, plainText } from "@/lib/values/display";
import { jsonText } from "@/lib/values/json-text";
import { nodeAt, type Path, pythonPath } from "@/lib/values/path";
import { isContainer, type Value } from "@/lib/values/tree";
import { LinkedText } from "./inline-value";

const SHOWN_LENGTH = 2000;

/** The selected node: how Python reaches it, and in full what its row may cut short. */
export function SelectionBar({ root, path, children }: { root: Value; path: Path; children?: ReactNode }) {
  const value = nodeAt(root, path);
  const accessor = pythonPath(root, path);
  const body = isContainer(value)
    ? value.note
    : typeof value === "string"
      ? clip(value, SHOWN_LENGTH)
      : display(value, { limit: SHOWN_LENGTH });
  return (
    <section aria-label="Selection" className="shrink-0 border-t bg-raised px-3 py-1">
      <div className="flex flex-wrap items-center gap-x-2">
        <code className="max-w-full truncate text-xs">{accessor}</code>
        <span className="tag mr-auto">{describeValue(value)}</span>
        <div className="-mr-2 flex flex-wrap">
          <CopyButton
            label="Item"
            text={() => (isContainer(value) ? jsonText(value, { indent: true }) : plainText(value))}
          />
          <CopyButton label="Path" text={accessor} />
          {children}
        </div>
      </div>
      {body && (
        <p
          className={`max-h-24 overflow-auto pb-1 text-xs whitespace-pre-wrap wrap-anywhere ${isContainer(value) ? "text-muted" : "font-mono"}`}
        >
          <LinkedText text={body} />
        </p>
      )}
    </section>
  );
}
