"use client";

import { Download } from "lucide-react";
import { useMemo, useState } from "react";
import { Button, buttonClass } from "@/components/ui/button";
import { Empty, Loading, Notice } from "@/components/ui/notice";
import type { XcomRow } from "@/lib/airflow/xcom";
import { formatBytes, megabytes } from "@/lib/text/format";
import { VIEW_LIMIT } from "@/lib/values/limits";
import { type LoadedValue, loadValue, type ValueSource, valueUrl } from "./load-value";
import { type Loader, useLoaded } from "./use-loaded";
import { ValueActions } from "./value-actions";
import { ValueNotes } from "./value-notes";
import { ValueViews } from "./value-views";

/** An XCom's value, filling its parent's height. Another row, or a new push, starts masked again. */
export function ValueView({ row }: { row: XcomRow }) {
  return <OneValue key={`${row.id} ${row.timestamp}`} row={row} />;
}

/** `attempt` is replaced, even by an equal one, to load again. */
function useValue(attempt: Omit<ValueSource, "reveal">, reveal: boolean, wanted: boolean) {
  const load = useMemo<Loader<LoadedValue> | null>(
    () => (wanted ? (signal, show) => loadValue({ ...attempt, reveal }, signal, show) : null),
    [attempt, reveal, wanted],
  );
  return useLoaded(load);
}

function OneValue({ row }: { row: XcomRow }) {
  // Not in the address: a link that someone else opens must not reveal or fetch anything.
  const [attempt, setAttempt] = useState({ id: row.id, fromStore: false });
  const [reveal, setReveal] = useState(false);
  const source = { ...attempt, reveal };
  const tooLarge = row.bytes > VIEW_LIMIT;
  // The masked value stays on screen while the other loads, so that revealing keeps the reader's place.
  const masked = useValue(attempt, false, !tooLarge);
  const revealed = useValue(attempt, true, !tooLarge && reveal);
  const error = revealed.error ?? masked.error;
  const loaded = error
    ? undefined
    : revealed.data && revealed.data.partial !== "loading"
      ? revealed.data
      : masked.data;

  const hiding = loaded ? loaded.masked || loaded.partial === "too large" : tooLarge || error !== undefined;
  const actions = (
    <ValueActions row={row} source={source} loaded={loaded} hiding={hiding} onReveal={setReveal} />
  );
  const notes = (
    <ValueNotes
      loaded={loaded}
      fromStore={attempt.fromStore}
      onFromStore={(fromStore) => setAttempt({ ...attempt, fromStore })}
    />
  );

  return (
    <div data-testid="value-view" className="flex h-full min-h-0 min-w-0 flex-1 flex-col">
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
              <Button className="mt-2" onClick={() => setAttempt({ ...attempt })}>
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
