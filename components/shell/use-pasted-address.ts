"use client";

import { useRouter } from "next/navigation";
import { useEffect } from "react";
import { addressIn } from "@/lib/airflow/address";
import { openHref } from "@/lib/links";

/** An address that is pasted outside a field opens its page here. */
export function usePastedAddress(): void {
  const router = useRouter();
  useEffect(() => {
    function open({ target, clipboardData }: ClipboardEvent) {
      const address = addressIn(clipboardData?.getData("text") ?? "");
      const isBusy = target instanceof Element && target.closest("input, textarea, [role=dialog]");
      if (address && !isBusy) router.push(openHref(address));
    }
    document.addEventListener("paste", open);
    return () => document.removeEventListener("paste", open);
  }, [router]);
}
