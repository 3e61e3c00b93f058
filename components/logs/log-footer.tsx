import { Download, ExternalLink, Maximize2 } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import type { ApiParams } from "@/features/api/registry";
import type { LogPage } from "@/features/logs/models";
import { formatBytes } from "@/lib/text/format";
import { apiUrl } from "@/lib/url";
import { buttonClass } from "../ui/button";
import { CopyButton } from "../ui/copy-button";
import { usePreferences } from "../ui/preferences";
import { fetchOk } from "../ui/use-api";

const MAX_COPY_BYTES = 100e6;

interface LogFooterProps {
  page: LogPage;
  /** Names the log for a download. */
  query: ApiParams<"/api/logs/download">;
  pageHref: string;
  children: ReactNode;
}

export function LogFooter({ page, query, pageHref, children }: LogFooterProps) {
  const [{ zone }] = usePreferences();
  const onOwnPage = usePathname() === "/logs";
  const download = apiUrl("/api/logs/download", query);
  const wholeText = async () => (await fetchOk(`${download}&format=text`)).text();
  const { kind, location, note } = page.source ?? {};
  const zoneless = page.lines.some(({ time }) => time && !time.endsWith("Z"));
  const facts = [
    formatBytes(page.size),
    kind === "api" ? "from Airflow's API" : "from the log folder",
    zoneless ? "times as written" : `times in ${zone}`,
    page.live && "still running",
  ];
  return (
    <div className="flex shrink-0 flex-wrap items-center border-t px-2 py-1">
      <p className="mr-auto px-1 text-xs text-muted" title={[location, note].filter(Boolean).join("\n")}>
        {facts.filter(Boolean).join(", ")}
        {kind === "folder" && note && `. ${note}`}
      </p>
      <div className="flex flex-wrap">
        {children}
        {page.size <= MAX_COPY_BYTES && <CopyButton text={wholeText} label="Copy all" />}
        <a href={download} download className={buttonClass("quiet")}>
          <Download size={13} /> Download
        </a>
        {!onOwnPage && (
          <Link href={pageHref} prefetch={false} className={buttonClass("quiet")}>
            <Maximize2 size={13} /> Full page
          </Link>
        )}
        {page.airflowLink && (
          <a href={page.airflowLink} target="_blank" rel="noreferrer" className={buttonClass("quiet")}>
            <ExternalLink size={13} /> Airflow
          </a>
        )}
      </div>
    </div>
  );
}
