"use client";

import { Search } from "lucide-react";
import { type KeyboardEvent, useMemo, useState } from "react";
import { literalPattern } from "@/lib/values/match";
import { useDebounced } from "../ui/use-debounced";

const PAUSE_MS = 150;

/** What was typed, and the pattern for it once typing pauses: a search reads the whole value. */
export function useSearch(initial = "") {
  const [typed, setText] = useState<string>();
  const text = typed ?? initial;
  const settled = useDebounced(typed?.trim(), PAUSE_MS) ?? initial;
  const pattern = useMemo(() => (settled ? literalPattern(settled) : null), [settled]);
  return { text, setText, pattern };
}

export type ValueSearch = ReturnType<typeof useSearch>;

interface SearchBoxProps {
  label: string;
  search: ValueSearch;
  onEnter?(step: 1 | -1): void;
}

export function SearchBox({ label, search, onEnter }: SearchBoxProps) {
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Enter") onEnter?.(event.shiftKey ? -1 : 1);
  };
  return (
    <label className="relative flex min-w-24 flex-1 items-center">
      <Search size={13} className="pointer-events-none absolute left-2 text-muted" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        value={search.text}
        onChange={(event) => search.setText(event.target.value)}
        onKeyDown={onKeyDown}
        className="field w-full pl-7"
      />
    </label>
  );
}
