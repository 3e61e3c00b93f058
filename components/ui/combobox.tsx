"use client";

import { type KeyboardEvent, type ReactNode, useId, useState } from "react";

export interface Choice {
  id: string;
  label: ReactNode;
  choose(): void;
}

/** The keyboard and ARIA wiring of a text field with a list of choices. Enter takes the marked choice, at first the top one. */
export function useCombobox(choices: Choice[], open: boolean) {
  const listId = useId();
  const [markedId, mark] = useState<string>();
  const at = Math.max(
    0,
    choices.findIndex((choice) => choice.id === markedId),
  );
  const shown = open && choices.length > 0;

  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!shown || event.nativeEvent.isComposing || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    if (!step) return choices[at]?.choose();
    const next = (at + step + choices.length) % choices.length;
    mark(choices[next]?.id);
    document.getElementById(`${listId}-${next}`)?.scrollIntoView({ block: "nearest" });
  };

  const inputProps = {
    role: "combobox",
    autoComplete: "off",
    spellCheck: false,
    "aria-autocomplete": "list",
    "aria-expanded": shown,
    "aria-controls": shown ? listId : undefined,
    "aria-activedescendant": shown ? `${listId}-${at}` : undefined,
    onInput: () => mark(undefined),
    onKeyDown,
  } as const;

  const list = shown && (
    <div
      id={listId}
      role="listbox"
      aria-label="Suggestions"
      tabIndex={-1}
      className="max-h-80 overflow-y-auto p-1"
    >
      {choices.map((choice, index) => (
        <button
          key={choice.id}
          id={`${listId}-${index}`}
          type="button"
          role="option"
          tabIndex={-1}
          aria-selected={index === at}
          // Keeps the focus in the field.
          onMouseDown={(event) => event.preventDefault()}
          onClick={choice.choose}
          className="flex w-full items-center gap-2 rounded px-2 py-1 text-left hover:bg-hover aria-selected:bg-accent-soft"
        >
          {choice.label}
        </button>
      ))}
    </div>
  );
  return { inputProps, list };
}

export function Highlighted({ text, part }: { text: string; part: string }) {
  const at = part ? text.toLowerCase().indexOf(part.toLowerCase()) : -1;
  return (
    <span className="truncate font-mono text-xs">
      {at < 0 ? text : text.slice(0, at)}
      {at >= 0 && <mark>{text.slice(at, at + part.length)}</mark>}
      {at >= 0 && text.slice(at + part.length)}
    </span>
  );
}
