"use client";

import { Check, Copy, X } from "lucide-react";
import { useEffect, useState } from "react";
import { Button } from "./button";

const STATES = { ready: [Copy, ""], copied: [Check, "Copied"], failed: [X, "Could not copy"] } as const;

export function CopyButton({
  text,
  label = "Copy",
}: {
  text: string | (() => string | Promise<string>);
  label?: string;
}) {
  const [state, setState] = useState<keyof typeof STATES>("ready");
  useEffect(() => {
    const timer = state === "ready" ? undefined : setTimeout(() => setState("ready"), 1500);
    return () => clearTimeout(timer);
  }, [state]);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(typeof text === "string" ? text : await text());
      setState("copied");
    } catch {
      setState("failed");
    }
  };
  const [Icon, outcome] = STATES[state];
  return (
    <Button variant="quiet" onClick={copy}>
      <Icon size={13} />
      <span aria-live="polite">{outcome || label}</span>
    </Button>
  );
}
