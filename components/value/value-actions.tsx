"use client";

import { ChevronDown, Download, Eye, EyeOff } from "lucide-react";
import { Button, buttonClass } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { Menu } from "@/components/ui/menu";
import { pullCall } from "@/features/value/pull-call";
import type { XcomRow } from "@/lib/airflow/models";
import { jsonText } from "@/lib/values/json-text";
import { pythonLiteral } from "@/lib/values/python";
import { type LoadedValue, type ValueSource, valueUrl } from "./load-value";

interface ValueActionsProps {
  row: XcomRow;
  source: ValueSource;
  /** Absent while loading, and for a value that cannot be opened. */
  loaded?: LoadedValue;
  /** Whether there may be something to reveal. */
  hiding: boolean;
  onReveal(reveal: boolean): void;
}

export function ValueActions({ row, source, loaded, hiding, onReveal }: ValueActionsProps) {
  const whole = loaded && !loaded.partial ? loaded : undefined;
  const decoded = whole && !whole.problem ? whole : undefined;
  const RevealIcon = source.reveal ? EyeOff : Eye;
  return (
    <div className="ml-auto flex items-center gap-0.5 py-0.5">
      {(hiding || source.reveal) && (
        <Button variant="quiet" onClick={() => onReveal(!source.reveal)}>
          <RevealIcon size={13} /> {source.reveal ? "Mask" : "Reveal"}
        </Button>
      )}
      {decoded && <CopyButton label="Copy JSON" text={() => jsonText(decoded.value, { indent: true })} />}
      <a
        href={valueUrl(source, "raw")}
        download
        aria-label="Download"
        title={source.reveal ? "Download as stored" : "Download, with any secret masked"}
        className={buttonClass("quiet")}
      >
        <Download size={13} />
      </a>
      <Menu
        label={
          <>
            Copy as <ChevronDown size={13} />
          </>
        }
      >
        {() => (
          <div className="flex flex-col">
            {decoded && <CopyButton label="Python literal" text={() => pythonLiteral(decoded.value)} />}
            {whole?.text !== undefined && <CopyButton label="Stored text" text={whole.text} />}
            <CopyButton label="xcom_pull call" text={pullCall(row)} />
            <code className="px-2 pt-1 text-xs text-muted wrap-anywhere">{pullCall(row)}</code>
          </div>
        )}
      </Menu>
    </div>
  );
}
