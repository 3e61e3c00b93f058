"use client";

import { useMemo, useState } from "react";
import { Button } from "@/components/ui/button";
import { Empty, Loading, Notice } from "@/components/ui/notice";
import { formatBytes } from "@/lib/format";
import { megabytes, VIEW_LIMIT } from "@/lib/values/limits";
import type { XcomRow } from "@/lib/xcom";
import { type LoadedValue, loadValue, type ValueSource, valueUrl } from "./load-value";
import { type Loader, useLoaded } from "./use-loaded";
import { ValueActions } from "./value-actions";
import { ValueNotes } from "./value-notes";
import { ValueViews } from "./value-views";

/** An XCom's value, filling its parent's height. Another row, or a new push, starts masked again. */
export function ValueView({ row }: { row: XcomRow }) {
  return <OneValue key={`${row.id} ${row.timestamp}`} row={row} />;
}

function OneValue({ row }: { row: XcomRow }) {
  // Not in the address: a link that someone else opens must not reveal or fetch anything.
  const [source, setSource] = useState<ValueSource>({ id: row.id, reveal: false, fromStore: false });
  const tooLarge = row.bytes > VIEW_LIMIT;
  const load = useMemo<Loader<LoadedValue> | null>(
    () => (tooLarge ? null : (signal, show) => loadValue(source, signal, show)),
    [source, tooLarge],
  );
  const { data: loaded, error } = useLoaded(load);

  const hiding = loaded ? loaded.masked || loaded.partial === "too large" : tooLarge || error !== undefined;
  const actions = (
    <ValueActions
      row={row}
      source={source}
      loaded={loaded}
      hiding={hiding}
      onReveal={(reveal) => setSource({ ...source, reveal })}
    />
  );
  const notes = (
    <ValueNotes
      loaded={loaded}
      fromStore={source.fromStore}
      onFromStore={(fromStore) => setSource({ ...source, fromStore })}
    />
  );

  return (
    <div className="flex h-full min-h-0 min-w-0 flex-1 flex-col">
      {loaded ? (
        <ValueViews
          row={row}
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
                {formatBytes(row.bytes)}, and the limit is {megabytes(VIEW_LIMIT)}. It can be downloaded. It
                starts:
              </p>
              <code className="text-xs wrap-anywhere">{row.preview}</code>
            </Empty>
          )}
          {error && (
            <Notice tone="error" className="m-3">
              <p>{error.message}</p>
              <Button className="mt-2" onClick={() => setSource({ ...source })}>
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
