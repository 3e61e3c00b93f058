"use client";

import { useState } from "react";
import { Notice } from "@/components/ui/notice";
import { megabytes } from "@/lib/text/format";
import type { Inner } from "@/lib/values/inner";
import { VIEW_LIMIT } from "@/lib/values/limits";
import type { Path } from "@/lib/values/path";
import { useSearch } from "./search-box";
import { SelectionBar } from "./selection-bar";
import { TextView } from "./text-view";
import { TreeView } from "./tree-view";

/** JSON or compressed text found inside a string. */
export function ParsedView({ inner: { value: root, compression } }: { inner: Inner }) {
  const [path, setPath] = useState<Path>([]);
  const search = useSearch();
  const what = compression
    ? `read as base64 and unpacked with ${compression}`
    : "parsed a second time as JSON";
  if (root === undefined) {
    return (
      <Notice tone="warning" className="m-3">
        This string is base64 of {compression} data that expands past {megabytes(VIEW_LIMIT)}, so it is not
        decoded.
      </Notice>
    );
  }
  return (
    <>
      <Notice className="m-3 mb-0">This is a string, {what}. The next task receives the string.</Notice>
      {typeof root === "string" ? (
        <TextView label="Decoded text" text={root} />
      ) : (
        <TreeView root={root} path={path} onSelect={setPath} search={search} />
      )}
      {path.length > 0 && <SelectionBar root={root} path={path} />}
    </>
  );
}
