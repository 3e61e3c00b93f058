"use client";

import { HISTORY_PARAMS, historyParams } from "@/features/history/address";
import { RETURN_KEY } from "@/lib/airflow/xcom";
import { Button } from "../ui/button";
import { Answer, Empty } from "../ui/notice";
import { useAddress } from "../ui/use-address";
import { useApi } from "../ui/use-api";
import type { NameInputSpec } from "../xcom/name-input";
import { AddressForm } from "./address-form";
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
  const [url, setUrl] = useAddress(HISTORY_PARAMS);
  const query = historyParams(url);
  const [limit = ""] = query.limit;
  const history = useApi("/api/history", query.dag && query.task ? query : null);
  const older = url.has("cursor");
  return (
    <>
      <h1 className="sr-only">History</h1>
      <AddressForm
        inputs={INPUTS}
        action="Show"
        resets={{ cursor: null, field: null }}
        onRepeat={() => history.refetch()}
      />
      {query.dag && query.task ? (
        <Answer of={history}>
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
