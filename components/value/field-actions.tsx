"use client";

import { Columns3, ListFilter } from "lucide-react";
import Link from "next/link";
import type { XcomRow } from "@/lib/airflow/models";
import { columnName } from "@/lib/columns";
import { conditionOn } from "@/lib/conditions/spell";
import { dagHref } from "@/lib/links";
import type { Path } from "@/lib/values/path";
import { nodeAt, toPointer } from "@/lib/values/path";
import type { Value } from "@/lib/values/tree";
import { isContainer } from "@/lib/values/tree";
import { Button, buttonClass } from "../ui/button";
import { useGridAddress } from "../xcom/use-grid-address";

/** What can be done across runs with one node of an XCom's value. */
export function FieldActions({ row, root, path }: { row: XcomRow; root: Value; path: Path }) {
  const { params, go } = useGridAddress();
  const condition = conditionOn(root, path, row.key);
  const column = columnName({
    ...row,
    path: toPointer(root, path),
    isLength: isContainer(nodeAt(root, path)),
  });
  // Those of the whole value share a line with its tabs.
  const label = path.length === 0 ? "sr-only" : undefined;
  return (
    <>
      {condition && (
        <Button
          variant="quiet"
          title={`Filter by ${condition}`}
          onClick={() => go({ where: [...new Set([...params.getAll("where"), condition])] })}
        >
          <ListFilter size={13} /> <span className={label}>Filter by this</span>
        </Button>
      )}
      <Link
        prefetch={false}
        title="Add as a column on the DAG's page"
        href={dagHref(row.dagId, { add: column, chart: column })}
        className={buttonClass("quiet")}
      >
        <Columns3 size={13} /> <span className={label}>Add as a column</span>
      </Link>
    </>
  );
}
