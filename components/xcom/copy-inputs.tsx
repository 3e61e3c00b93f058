"use client";

import { useState } from "react";
import { isAppError } from "@/lib/errors";
import type { RunAddress } from "@/lib/links";
import { addressParams } from "@/lib/links";
import { MASK } from "@/lib/secrets/mask";
import { apiUrl } from "@/lib/url";
import { CopyButton } from "../ui/copy-button";
import { Notice } from "../ui/notice";
import { fetchOk } from "../ui/use-api";

/** Copies a Python file with what a task received. Once one turns out to hide secrets, they can be had too. */
export function CopyInputs({ task }: { task: RunAddress }) {
  const [outcome, setOutcome] = useState<{ hasSecrets?: boolean; problem?: string }>({});
  const load = (reveal?: 1) => async () => {
    try {
      const text = await (await fetchOk(apiUrl("/api/inputs", { ...addressParams(task), reveal }))).text();
      if (!reveal) setOutcome({ hasSecrets: text.includes(MASK) });
      return text;
    } catch (error) {
      setOutcome({
        hasSecrets: isAppError(error) && error.code === "cannot_mask",
        problem: (error as Error).message,
      });
      throw error;
    }
  };
  return (
    <>
      <CopyButton label="Copy inputs as Python" text={load()} />
      {outcome.hasSecrets && <CopyButton label="Copy with secrets" text={load(1)} />}
      {outcome.problem && (
        <Notice tone="error" className="order-last basis-full">
          {outcome.problem}
        </Notice>
      )}
    </>
  );
}
