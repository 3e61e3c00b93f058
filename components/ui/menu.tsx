"use client";

import { type ReactNode, useId, useRef } from "react";
import { Button } from "./button";

const EDGE = 8;

/** A button that drops down a small form. The browser closes it on Esc or a click outside. */
export function Menu({ label, children }: { label: ReactNode; children: ReactNode }) {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const place = (menu: HTMLElement) => {
    const { left = 0, bottom = 0 } = button.current?.getBoundingClientRect() ?? {};
    menu.style.top = `${bottom + 4}px`;
    menu.style.left = `clamp(${EDGE}px, ${left}px, 100vw - 18rem - ${EDGE}px)`;
  };
  return (
    <>
      <Button ref={button} popoverTarget={id}>
        {label}
      </Button>
      <div
        id={id}
        popover="auto"
        onBeforeToggle={(event) => place(event.currentTarget)}
        className="w-72 rounded-lg border bg-page p-3 text-ink shadow-lg"
      >
        {children}
      </div>
    </>
  );
}
