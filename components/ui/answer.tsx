"use client";

import type { ReactNode } from "react";
import { Loading, Notice } from "./notice";
import { useApi } from "./use-api";

/** Shows an API's answer, or that it is loading or has failed. */
export function Answer<T>({ url, children }: { url: string; children(data: T): ReactNode }) {
  const { data, error } = useApi<T>(url);
  if (!error) return data ? children(data) : <Loading />;
  return (
    <Notice tone="error" className="m-3">
      {error.message}
    </Notice>
  );
}
