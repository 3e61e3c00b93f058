"use client";

import { useState } from "react";
import { Notice } from "@/components/ui/notice";
import type { Path } from "@/lib/values/path";
import type { Value } from "@/lib/values/tree";
import { SelectionBar } from "./selection-bar";
import { TreeView } from "./tree-view";

/** JSON found inside a string. */
export function ParsedView({ root }: { root: Value }) {
  const [path, setPath] = useState<Path>([]);
  return (
    <>
      <Notice className="m-3 mb-0">
        This is a string, parsed a second time as JSON. The next task receives the string.
      </Notice>
      <TreeView root={root} path={path} onSelect={setPath} />
      {path.length > 0 && <SelectionBar root={root} path={path} />}
    </>
  );
}
