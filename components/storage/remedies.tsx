"use client";

import { useState } from "react";
import { cleanCommand, dayOf, daysAfter, pushedBefore } from "@/features/storage/growth";
import type { StorageReport } from "@/lib/airflow/storage";
import { checked } from "@/lib/errors";
import { formatBytes } from "@/lib/text/format";
import { CopyButton } from "../ui/copy-button";
import { useAddress } from "../ui/use-address";
import { figuresOf } from "./figures";

const KEPT_DAYS = 90;

function Cleaning({ report }: { report: StorageReport }) {
  const [url, setUrl] = useAddress(["before"]);
  const [typed, setTyped] = useState(
    () => url.get("before") ?? daysAfter(new Date().toISOString(), -KEPT_DAYS),
  );
  const { count, size } = figuresOf(report);
  const { value: day = "", problem } = checked(() => typed && dayOf(typed));
  const removed = pushedBefore(report.days, day);
  const command = day && cleanCommand(day);
  return (
    <>
      <label>
        <b className="font-medium">Delete old XComs.</b> Those pushed before{" "}
        <input
          type="date"
          className="field"
          value={day}
          onChange={(event) => {
            setTyped(event.target.value);
            setUrl({ before: event.target.value });
          }}
        />
      </label>{" "}
      {problem && <p className="mt-2 text-bad">{problem}</p>}
      {command && (
        <>
          (UTC): {count(removed.rows)} of them, {size(removed.storedBytes)} as stored.
          <div className="my-2 flex items-center gap-2 rounded-md border bg-raised py-1 pr-1 pl-3">
            <code className="flex-1 text-xs wrap-anywhere">{command}</code>
            <CopyButton label="Copy the command" text={() => command} />
          </div>
          <p className="text-muted">
            XCom Browser never runs it. It cannot be undone, so try it with <code>--dry-run</code> first. A
            task of an old run that is cleared afterwards no longer finds its inputs. The database reuses the
            space, but its files shrink only after a <code>VACUUM FULL</code> or the like.
          </p>
          <p className="mt-2 text-muted">
            Even with <code>--skip-archive</code>, Airflow first copies the rows to another table, so the
            database needs about that much free room. Objects that the object-storage backend wrote stay in
            the store: delete them there.
          </p>
        </>
      )}
    </>
  );
}

export function Remedies({ report }: { report: StorageReport }) {
  const { bytes, cause } = report.limit;
  return (
    <section aria-label="Limits and remedies" className="divide-y rounded-lg border leading-relaxed *:p-3">
      <p>
        <b className="font-medium">One value can hold {formatBytes(bytes)} here:</b> {cause}. The 48 KB
        guideline is advice, and Airflow does not enforce it.
      </p>
      <p>
        <b className="font-medium">Pass a reference.</b> Let the task write its data to a file or table, and
        return only the path.
      </p>
      <p className="wrap-anywhere">
        <b className="font-medium">Or let Airflow do that (2.9 and later).</b> Set{" "}
        <code>[core] xcom_backend</code> to{" "}
        <code>airflow.providers.common.io.xcom.backend.XComObjectStorageBackend</code>, and under{" "}
        <code>[common.io]</code> set <code>xcom_objectstorage_path</code> and{" "}
        <code>xcom_objectstorage_threshold</code>.
      </p>
      <div>
        <Cleaning report={report} />
      </div>
    </section>
  );
}
