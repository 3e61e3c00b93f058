"use client";

import { ComboboxItem, ComboboxList, Combobox as Field, useComboboxStore } from "@ariakit/react";
import type { ComponentProps } from "react";
import { type ReactNode, useId, useState } from "react";

export interface Choice {
  id: string;
  label: ReactNode;
  choose(): void;
}

interface ComboboxProps extends Omit<ComponentProps<"input">, "onChange" | "ref" | "autoComplete"> {
  value: string;
  onText(text: string): void;
  choices: Choice[];
  open: boolean;
  onOpen?(open: boolean): void;
  /** Enter, while there is no choice to take. */
  onEnter?(): void;
  listClassName?: string;
  /** Below the choices. */
  hint?: ReactNode;
}

/** A text field with a list of choices. Enter takes the marked choice, at first the top one. */
export function Combobox({
  value,
  onText,
  choices,
  open,
  onOpen,
  onEnter,
  listClassName,
  hint,
  ...input
}: ComboboxProps) {
  const listId = useId();
  const idOf = (choice?: Choice) => choice && `${listId}-${encodeURIComponent(choice.id)}`;
  const [markedId, mark] = useState<string | null>();
  const marked = open ? (choices.find((choice) => idOf(choice) === markedId) ?? choices[0]) : undefined;
  const store = useComboboxStore({
    value,
    setValue(text) {
      mark(undefined);
      onText(text);
    },
    open: open && choices.length > 0,
    setOpen: (wanted) => wanted && onOpen?.(true),
    activeId: idOf(marked) ?? null,
    setActiveId: mark,
    includesBaseElement: false,
  });
  return (
    <>
      <Field
        {...input}
        store={store}
        spellCheck={false}
        onKeyDownCapture={(event) => {
          if (event.key !== "Enter" || event.nativeEvent.isComposing) return;
          event.preventDefault();
          (marked?.choose ?? onEnter)?.();
        }}
      />
      <div hidden={!open} className={listClassName}>
        <ComboboxList store={store} aria-label="Suggestions" className="max-h-80 overflow-y-auto p-1">
          {open &&
            choices.map((choice) => (
              <ComboboxItem
                key={choice.id}
                id={idOf(choice)}
                aria-selected={choice === marked}
                setValueOnClick={false}
                hideOnClick={false}
                // Keeps the focus in the field.
                onMouseDown={(event) => event.preventDefault()}
                onClick={choice.choose}
                className="flex cursor-pointer items-center gap-2 rounded px-2 py-1 hover:bg-hover aria-selected:bg-accent-soft"
              >
                {choice.label}
              </ComboboxItem>
            ))}
        </ComboboxList>
        {open && hint && (
          <p role="status" className="px-3 py-1.5 text-xs text-muted">
            {hint}
          </p>
        )}
      </div>
    </>
  );
}
