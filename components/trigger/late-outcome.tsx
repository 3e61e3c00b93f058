"use client";

import Link from "next/link";
import { createContext, type ReactNode, use, useState } from "react";
import type { Triggered } from "@/features/trigger/models";
import type { Outcome } from "@/lib/errors";
import { runGridHref } from "@/lib/links";
import { Notice } from "../ui/notice";

const Announce = createContext<(outcome: Outcome<Triggered>) => void>(() => {});

/** Tells how a trigger ended whose form was closed meanwhile. */
export const useAnnounce = () => use(Announce);

export function LateOutcomes({ children }: { children: ReactNode }) {
  const [late, announce] = useState<Outcome<Triggered>>();
  const dismiss = () => announce(undefined);
  return (
    <Announce value={announce}>
      {children}
      {late && (
        <Notice tone={late.ok ? "info" : "error"} className="fixed right-3 bottom-12 z-10 max-w-sm shadow-lg">
          {late.ok
            ? `${late.value.run.dagId} was triggered. ${late.value.warning ?? ""}`
            : late.error.message}{" "}
          {late.ok && (
            <Link prefetch={false} href={runGridHref(late.value.run)} onClick={dismiss} className="link mr-2">
              Open the run
            </Link>
          )}
          <button type="button" onClick={dismiss} className="link">
            Dismiss
          </button>
        </Notice>
      )}
    </Announce>
  );
}
