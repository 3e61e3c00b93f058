import { ChevronDown, ChevronUp } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import type { ApiParams } from "@/features/api/registry";
import { MAX_FIND_LENGTH } from "@/features/logs/text";
import { IconButton } from "../ui/button";
import { useAddress } from "../ui/use-address";
import { type LogSearch, useLogSearch } from "./use-log-search";

const TYPING_PAUSE_MS = 250;

interface LogSearchBoxProps {
  /** Null when there is nothing to search. */
  query: ApiParams<"/api/logs/search"> | null;
  size: number;
  find: string;
  line: number | null;
}

export function LogSearchBox({ query, size, find, line }: LogSearchBoxProps) {
  const [, setUrl] = useAddress(["find", "line"]);
  const asked = JSON.stringify(query);
  const search = useLogSearch(query, size, line);
  const { matches } = search;
  const [draft, setDraft] = useState<string>();
  useEffect(() => {
    if (draft === undefined) return;
    if (draft.trim() === find) return;
    const timer = setTimeout(() => setUrl({ find: draft.trim(), line: null }), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft, find, setUrl]);

  // Once for each search, so that the reader can leave its first match again.
  const visited = useRef("");
  const first = matches[0];
  useEffect(() => {
    if (first === undefined || visited.current === asked) return;
    visited.current = asked;
    if (line === null) setUrl({ line: first });
  }, [first, asked, line, setUrl]);

  function step(back: boolean) {
    const at = line ?? -1;
    const next = back
      ? (matches.findLast((offset) => offset < at) ?? matches.at(-1))
      : (matches.find((offset) => offset > at) ?? first);
    if (next !== undefined) setUrl({ line: next });
  }

  return (
    <div className="flex min-w-48 flex-1 items-center gap-1">
      <input
        type="search"
        aria-label="Search the whole log"
        placeholder="Search the whole log"
        maxLength={MAX_FIND_LENGTH}
        className="field w-0 flex-1"
        value={draft ?? find}
        onChange={(event) => setDraft(event.target.value)}
        onBlur={() => draft?.trim() === find && setDraft(undefined)}
        onKeyDown={(event) => event.key === "Enter" && step(event.shiftKey)}
      />
      {query && (
        <>
          <span
            role="status"
            title={search.error?.message}
            className="whitespace-nowrap text-muted tabular-nums"
          >
            {describe(search, line)}
          </span>
          <IconButton
            label="Previous match"
            disabled={!matches.length}
            onClick={() => step(true)}
            Icon={ChevronUp}
          />
          <IconButton
            label="Next match"
            disabled={!matches.length}
            onClick={() => step(false)}
            Icon={ChevronDown}
          />
        </>
      )}
    </div>
  );
}

function describe({ matches, finished, searching, percent, error }: LogSearch, line: number | null): string {
  if (error) return "Search failed";
  if (matches.length === 0) return finished ? "No match" : `Searching, ${percent}%`;
  const at = matches.indexOf(line ?? -1) + 1;
  const count = `${matches.length}${finished ? "" : "+"}`;
  return `${at > 0 ? `${at} of ${count}` : `${count} found`}${searching ? `, ${percent}% searched` : ""}`;
}
