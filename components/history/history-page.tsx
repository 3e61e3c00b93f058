"use client";

import type { History } from "@/features/history/types";
import { RETURN_KEY } from "@/lib/airflow/xcom";
import { withParams } from "@/lib/url";
import { pickParams } from "../grid/grid-location";
import { AddressForm } from "../ui/address-form";
import { Answer } from "../ui/answer";
import { Button } from "../ui/button";
import type { NameInputSpec } from "../ui/name-input";
import { Empty } from "../ui/notice";
import { useUrlState } from "../ui/use-url-state";
import { HistoryView } from "./history-view";

const WINDOWS = ["50", "200", "1000"];

const INPUTS: NameInputSpec[] = [
  { name: "dag", label: "DAG", required: true, suggests: { field: "dag", under: [] } },
  { name: "task", label: "Task", required: true, suggests: { field: "task", under: ["dag"] } },
  {
    name: "key",
    label: "Key",
    placeholder: RETURN_KEY,
    suggests: { field: "key", under: ["dag", "task"] },
  },
  { name: "map", label: "Map index", placeholder: "all" },
];

export function HistoryPage() {
  const [url, setUrl] = useUrlState();
  const limit = url.get("limit") ?? "200";
  const query = pickParams(new URLSearchParams(url), ["dag", "task", "key", "map", "cursor"]);
  const older = url.has("cursor");
  return (
    <>
      <h1 className="sr-only">History</h1>
      <AddressForm inputs={INPUTS} action="Show" resets={{ cursor: null, field: null }} />
      {url.get("dag") && url.get("task") ? (
        <Answer<History> url={withParams("/api/history", { limit }, query)}>
          {(history) => (
            <HistoryView history={history} older={older}>
              <select
                aria-label="Values per page"
                className="field"
                value={limit}
                onChange={(event) => setUrl({ limit: event.target.value }, "push")}
              >
                {[...new Set([...WINDOWS, limit])].map((size) => (
                  <option key={size} value={size}>
                    {size} per page
                  </option>
                ))}
              </select>
              <Button disabled={!older} onClick={() => setUrl({ cursor: null }, "push")}>
                Newest
              </Button>
              <Button disabled={!history.next} onClick={() => setUrl({ cursor: history.next }, "push")}>
                Older
              </Button>
            </HistoryView>
          )}
        </Answer>
      ) : (
        <Empty title="Follow one value over its runs">
          Name a DAG and a task above, or open an XCom in the grid and choose its History tab.
        </Empty>
      )}
    </>
  );
}
