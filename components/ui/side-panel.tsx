"use client";

import clsx from "clsx";
import { X } from "lucide-react";
import type { ComponentProps } from "react";
import { Button } from "./button";

/** Beside the page, or over all of it on a phone. `className` gives its width. */
export function SidePanel({ className, ...props }: ComponentProps<"aside">) {
  const look = "flex flex-col bg-page max-md:fixed max-md:inset-0 max-md:z-20 md:shrink-0 md:border-l";
  return <aside className={clsx(look, className)} {...props} />;
}

export function ClosePanelButton(props: ComponentProps<typeof Button>) {
  return (
    <Button variant="quiet" aria-label="Close the panel" title="Close (Esc)" {...props}>
      <X size={15} />
    </Button>
  );
}
