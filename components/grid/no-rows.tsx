"use client";

import Link from "next/link";
import { FILTER_PARAMS } from "@/features/grid/address";
import type { Problem } from "@/lib/problem";
import { Button, buttonClass } from "../ui/button";
import { Empty, Notice } from "../ui/notice";
import { useReload } from "../ui/use-api";
import { useHidesXcoms, useSeesAllXcoms, XCOMS_HIDDEN } from "../xcom/scope";
import { CLEAR_FILTERS, useGridAddress } from "../xcom/use-grid-address";

export function NoRows({ query }: { query: URLSearchParams }) {
  const { go } = useGridAddress();
  const hidden = useHidesXcoms(query.get("dag"));
  const seesAll = useSeesAllXcoms();
  if (hidden) return <Empty title="No XComs that you may read">{XCOMS_HIDDEN}</Empty>;
  if (query.has("cursor")) {
    return (
      <Empty title="No more XComs this way">
        <Button onClick={() => go({})}>Go to the first page</Button>
      </Empty>
    );
  }
  if (FILTER_PARAMS.some((name) => query.has(name))) {
    return (
      <Empty title="No XCom matches">
        <p>
          A task that returns None, or has not run yet, leaves no XCom.
          {!seesAll && " Only the DAGs that you may read are searched."}
          {query.has("q") && " Masked secrets are not searched."}
          {query.has("where") && " A value without the field, or with it masked, meets no condition."}
        </p>
        {query.getAll("where").length === 1 && !query.has("q") && (
          <Button onClick={() => go({ where: null, q: query.get("where") })}>Search for it as text</Button>
        )}
        <Button onClick={() => go(CLEAR_FILTERS)}>Clear the filters</Button>
      </Empty>
    );
  }
  if (!seesAll)
    return <Empty title="No XComs that you may read">The DAGs that Airflow shows you hold none.</Empty>;
  return (
    <Empty title="No XComs yet">
      <p>They appear here once a task returns a value or calls xcom_push.</p>
      <Link href="/examples" className={buttonClass("primary")}>
        Run an example
      </Link>
    </Empty>
  );
}

export function GridFailure({ error }: { error: Problem }) {
  const { go } = useGridAddress();
  const refresh = useReload();
  const { parameter } = error;
  const remedy = () => {
    if (error.code === "sort_too_large")
      return <Button onClick={() => go({ sort: null, order: null })}>Remove the sort</Button>;
    if (parameter) return <Button onClick={() => go({ [parameter]: null })}>Leave out {parameter}</Button>;
    if (error.code.startsWith("bad_"))
      return (
        <Button onClick={() => go({ ...CLEAR_FILTERS, sort: null, order: null, limit: null })}>
          Start over
        </Button>
      );
    return (
      <>
        <Button onClick={refresh}>Try again</Button>
        <Link href="/status" prefetch={false} className={buttonClass()}>
          See the status
        </Link>
      </>
    );
  };
  return (
    <Notice tone="error" className="mx-auto mt-16 w-[min(40rem,100%-1.5rem)]">
      <h2 className="font-medium">The XComs could not be listed</h2>
      <p className="mt-1">{error.message}</p>
      <div className="mt-3 mb-1 flex gap-2">{remedy()}</div>
    </Notice>
  );
}
