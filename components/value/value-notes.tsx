import { Button } from "@/components/ui/button";
import { Loading, Notice } from "@/components/ui/notice";
import type { XcomRow } from "@/lib/airflow/models";
import { megabytes } from "@/lib/text/format";
import { VIEW_LIMIT } from "@/lib/values/limits";
import { isReference } from "@/lib/values/text";
import { isContainer } from "@/lib/values/tree";
import type { LoadedValue } from "./load-value";

interface ValueNotesProps {
  asText: XcomRow["asText"];
  loaded?: LoadedValue;
  fromStore: boolean;
  onFromStore(fromStore: boolean): void;
}

/** What to know before trusting the view: that it is partial, undecoded, pickled or kept elsewhere. */
export function ValueNotes({ asText, loaded, fromStore, onFromStore }: ValueNotesProps) {
  const value = loaded?.value;
  return (
    <div className="flex shrink-0 flex-col gap-2 px-3 pt-2 empty:hidden">
      {asText && (
        <Notice tone={asText === "yes" ? "warning" : "info"}>
          Airflow 2's API {asText === "yes" ? "has" : "may have"} turned this value, or a part of it, into
          text. The value as stored needs <code>--database-url</code>.
        </Notice>
      )}
      {loaded?.problem && (
        <Notice tone="warning">This value cannot be decoded, so it is shown raw. {loaded.problem}</Notice>
      )}
      {loaded?.partial === "loading" && <Loading>This is the start. Loading the rest…</Loading>}
      {loaded?.partial === "too large" && (
        <Notice tone="warning">
          This is only the start: the value is over {megabytes(VIEW_LIMIT)}. The download has all of it.
        </Notice>
      )}
      {loaded?.pickled && (
        <Notice tone="warning">
          Pickled. Unpickling runs any code that a value names, so whoever can write an XCom can run code
          wherever it is read. Here it was only read as data.
        </Notice>
      )}
      {isContainer(value) && value.note && <Notice>{value.note}</Notice>}
      {(fromStore || loaded?.inStore) && (
        <Notice>
          <div className="flex flex-wrap items-center justify-between gap-2">
            {fromStore
              ? "From object storage. The row holds only its path."
              : "A reference to a value in object storage."}
            <Button
              variant={fromStore ? "plain" : "primary"}
              className="-my-1"
              onClick={() => onFromStore(!fromStore)}
            >
              {fromStore ? "Show the path" : "Load the value"}
            </Button>
          </div>
        </Notice>
      )}
      {typeof value === "string" && !loaded?.inStore && isReference(value) && (
        <Notice>
          A reference to data kept elsewhere. It is not opened: only paths under <code>--xcom-store</code>{" "}
          are.
        </Notice>
      )}
    </div>
  );
}
