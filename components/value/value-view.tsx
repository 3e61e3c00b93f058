"use client";

import { Download } from "lucide-react";
import { useState } from "react";
import { Button, buttonClass } from "@/components/ui/button";
import { Empty, Loading, Notice } from "@/components/ui/notice";
import type { XcomRow } from "@/lib/airflow/models";
import { formatBytes, megabytes } from "@/lib/text/format";
import { VIEW_LIMIT } from "@/lib/values/limits";
import { useSteps } from "../ui/use-api";
import { loadValue, type ValueSource, valueUrl } from "./load-value";
import { ValueActions } from "./value-actions";
import { ValueNotes } from "./value-notes";
import { ValueViews } from "./value-views";

interface ValueViewProps {
  row: XcomRow;
  /** Text to go to, as a search of the grid found it. */
  find?: string;
}

/** An XCom's value, filling its parent's height. Another row, or a new push, starts masked again. */
export function ValueView(props: ValueViewProps) {
  return <OneValue key={`${props.row.id} ${props.row.timestamp}`} {...props} />;
}

function useValue({ timestamp, preview }: XcomRow, source: ValueSource | null) {
  const key = source && ["value", source, timestamp, preview];
  return useSteps(key, (signal) => loadValue(source as ValueSource, signal))[0];
}

function OneValue({ row, find }: ValueViewProps) {
  // Not in the address: a link that someone else opens must not reveal or fetch anything.
  const [fromStore, setFromStore] = useState(false);
  const [reveal, setReveal] = useState(false);
  const source = { id: row.id, fromStore, reveal };
  const tooLarge = row.bytes > VIEW_LIMIT;
  // The masked value stays on screen while the other loads, so that revealing keeps the reader's place.
  const masked = useValue(row, tooLarge ? null : { ...source, reveal: false });
  const revealed = useValue(row, tooLarge || !reveal ? null : source);
  const error = revealed.error ?? masked.error;
  const loaded = error
    ? undefined
    : revealed.data && revealed.data.partial !== "loading"
      ? revealed.data
      : masked.data;

  const hiding = loaded ? loaded.masked || loaded.partial === "too large" : tooLarge || !!error;
  const actions = (
    <ValueActions row={row} source={source} loaded={loaded} hiding={hiding} onReveal={setReveal} />
  );
  const notes = (
    <ValueNotes asText={row.asText} loaded={loaded} fromStore={fromStore} onFromStore={setFromStore} />
  );

  return (
    <div data-testid="value-view" className="flex h-full min-h-0 min-w-0 flex-1 flex-col">
      {loaded ? (
        <ValueViews
          row={row}
          isOwn={!fromStore}
          find={find}
          loaded={loaded}
          rawUrl={valueUrl(source, "raw")}
          actions={actions}
          notes={notes}
        />
      ) : (
        <>
          <div className="flex border-b px-1">{actions}</div>
          {notes}
          {tooLarge && (
            <Empty title="Too large to open here">
              <p>
                This value is {row.bytesEstimated && "at least "}
                {formatBytes(row.bytes)}. Values over {megabytes(VIEW_LIMIT)} are offered only as a download.
              </p>
              <a href={valueUrl(source, "raw")} download className={buttonClass("primary")}>
                <Download size={13} /> {reveal ? "Save as stored" : "Save with secrets masked"}
              </a>
            </Empty>
          )}
          {error && (
            <Notice tone="error" className="m-3">
              <p>{error.message}</p>
              <Button className="mt-2" onClick={() => (revealed.error ? revealed : masked).refetch()}>
                Try again
              </Button>
            </Notice>
          )}
          {!tooLarge && !error && <Loading />}
        </>
      )}
    </div>
  );
}
