"use client";

import { useMutation } from "@tanstack/react-query";
import type { ComponentProps, MouseEvent } from "react";
import { Notice } from "./notice";
import { fetchOk } from "./use-api";

/** The browser streams the file to disk, but cannot show why one failed. So its start is tried first. */
export function DownloadLink({ href, ...link }: ComponentProps<"a"> & { href: string }) {
  const { mutate, error, isPending } = useMutation({
    networkMode: "always",
    async mutationFn() {
      await (await fetchOk(href)).body?.cancel();
      Object.assign(document.createElement("a"), { href, download: "" }).click();
    },
  });
  const start = (event: MouseEvent) => {
    event.preventDefault();
    if (!isPending) mutate();
  };
  return (
    <>
      <a {...link} href={href} download aria-busy={isPending} onClick={start} />
      {error && (
        <Notice tone="error" className="order-last basis-full">
          {error.message}
        </Notice>
      )}
    </>
  );
}
