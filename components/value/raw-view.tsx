"use client";

import { useQuery } from "@tanstack/react-query";
import { Loading, Notice } from "@/components/ui/notice";
import { formatBytes } from "@/lib/text/format";
import { hexDump } from "@/lib/values/text";
import { explained, fetchOk } from "../ui/use-api";
import { TextView } from "./text-view";

const SHOWN_BYTES = 64_000;

/** The start of a stored pickle or DataFrame. Plain JSON needs no second request. */
export function RawView({ url }: { url: string }) {
  const { data, error } = useQuery({
    queryKey: ["stored bytes", url],
    async queryFn({ signal }) {
      const response = await fetchOk(url, signal);
      const rewritten = response.headers.get("Content-Disposition")?.endsWith(".masked.json");
      return { rewritten, bytes: new Uint8Array(await response.arrayBuffer().catch(explained)) };
    },
  });
  if (error)
    return (
      <Notice tone="warning" className="m-3">
        {error.message}
      </Notice>
    );
  if (!data) return <Loading />;
  const start = data.bytes.subarray(0, SHOWN_BYTES);
  const binary = start[0] === 0x80;
  return (
    <>
      {data.rewritten && (
        <Notice className="m-3 mb-0">
          The stored bytes may hold a secret, so this is a masked rendering. Reveal shows them.
        </Notice>
      )}
      {start.length < data.bytes.length && (
        <Notice className="m-3 mb-0">
          The first {formatBytes(start.length)} of {formatBytes(data.bytes.length)}. The download has all of
          it.
        </Notice>
      )}
      <TextView
        label="Stored value"
        text={binary ? hexDump(start) : new TextDecoder().decode(start)}
        wrap={!binary}
      />
    </>
  );
}
