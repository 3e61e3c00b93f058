"use client";

import type { SubmitEvent } from "react";
import { useState } from "react";
import { MAX_CONDITION_LENGTH, readCondition } from "@/lib/conditions/parse";
import { useReload } from "../ui/use-api";
import { useGridAddress } from "../xcom/use-grid-address";
import { ROWS_ID } from "./results";

/** Takes a condition or else text, and says which while it is typed. */
export function SearchBox() {
  const { params, go } = useGridAddress();
  const refresh = useReload();
  const searched = params.get("q") ?? "";
  const [typed, setTyped] = useState("");
  // What the address has as text stays text.
  const isCondition = (text: string) => text !== searched && readCondition(text) !== undefined;

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const text = String(new FormData(event.currentTarget).get("q")).trim();
    if (text === searched) refresh();
    go(isCondition(text) ? { where: [...new Set([...params.getAll("where"), text])] } : { q: text });
    setTyped("");
    document.getElementById(ROWS_ID)?.focus();
  }

  return (
    <form className="relative min-w-20 flex-1" onSubmit={submit}>
      <input
        id="search"
        name="q"
        type="search"
        aria-label="Search inside values"
        aria-describedby="search-kind"
        placeholder="Search values, or rows < 100  /"
        autoComplete="off"
        maxLength={MAX_CONDITION_LENGTH}
        defaultValue={searched}
        key={`${searched} ${params.getAll("where")}`}
        onChange={(event) => setTyped(event.target.value.trim())}
        className="field w-full"
      />
      <span
        id="search-kind"
        className="tag pointer-events-none absolute top-1 right-7 bg-page empty:hidden max-sm:sr-only"
      >
        {typed && (isCondition(typed) ? "condition" : "text")}
      </span>
    </form>
  );
}
