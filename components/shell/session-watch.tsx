"use client";

import { useEffect } from "react";
import { SESSION_PATH } from "@/features/auth/form";

const CHANNEL = "xcom-browser session";

function blank(): void {
  document.title = "XCom Browser";
  document.body.replaceChildren();
}

async function leaveIfSignedOut(): Promise<void> {
  const response = await fetch(SESSION_PATH).catch(() => undefined);
  if (response?.status !== 401) return;
  blank();
  location.reload();
}

/** Takes a page off the screen once its person has signed out: in other tabs, and in the back-forward cache. */
export function SessionWatch({ signedIn }: { signedIn: boolean }) {
  useEffect(() => {
    const channel = new BroadcastChannel(CHANNEL);
    const unmounted = new AbortController();
    const { signal } = unmounted;
    if (!signedIn) channel.postMessage("signed out");
    else {
      channel.addEventListener("message", leaveIfSignedOut);
      // Another instance's tab has another origin, which no message reaches.
      document.addEventListener("visibilitychange", () => document.hidden || leaveIfSignedOut(), { signal });
      addEventListener("focus", leaveIfSignedOut, { signal });
      addEventListener("pagehide", (event) => event.persisted && blank(), { signal });
      addEventListener("pageshow", (event) => event.persisted && location.reload(), { signal });
    }
    return () => {
      unmounted.abort();
      channel.close();
    };
  }, [signedIn]);
  return null;
}
