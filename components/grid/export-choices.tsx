"use client";

import { FILTER_PARAMS, VALUE_PARAMS } from "@/features/grid/address";
import { apiUrl, pickParams } from "@/lib/url";
import { buttonClass } from "../ui/button";
import { DownloadLink } from "../ui/download-link";
import { useGridAddress } from "../xcom/use-grid-address";

const FORMATS = { csv: "CSV", jsonl: "JSON Lines" };

export function ExportChoices() {
  const { params } = useGridAddress();
  const chosen = pickParams(params, [...FILTER_PARAMS, "sort", "order"]);
  return (
    <>
      <p className="mb-2 text-muted">
        Every row that matches the filters, with its whole value. Secrets stay masked.
        {VALUE_PARAMS.some((name) => params.has(name)) && " Values too large to search are left out."}
      </p>
      <div className="flex flex-wrap gap-2">
        {Object.entries(FORMATS).map(([format, name]) => (
          <DownloadLink
            key={format}
            href={apiUrl("/api/xcoms/export", { ...chosen, format })}
            className={buttonClass()}
          >
            {name}
          </DownloadLink>
        ))}
      </div>
    </>
  );
}
