import clsx from "clsx";
import { CircleAlert, Info, LoaderCircle, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Problem } from "@/lib/problem";

const TONES = {
  info: { Icon: Info, box: "bg-raised", icon: "text-muted" },
  warning: { Icon: TriangleAlert, box: "border-warn/30 bg-warn-soft", icon: "text-warn" },
  error: { Icon: CircleAlert, box: "border-bad/30 bg-bad-soft", icon: "text-bad" },
};

export function Notice({
  tone = "info",
  className,
  children,
}: {
  tone?: keyof typeof TONES;
  className?: string;
  children: ReactNode;
}) {
  const { Icon, box, icon } = TONES[tone];
  return (
    <div
      role={tone === "error" ? "alert" : "note"}
      className={clsx("flex gap-2 rounded-md border px-3 py-2", box, className)}
    >
      <Icon size={14} className={clsx("mt-0.75 shrink-0", icon)} />
      <div className="min-w-0 flex-1 wrap-anywhere">{children}</div>
    </div>
  );
}

export function Empty({
  title,
  heading: Heading = "h2",
  children,
}: {
  title: string;
  heading?: "h1" | "h2";
  children?: ReactNode;
}) {
  return (
    <div className="m-auto flex max-w-md flex-col items-center gap-2 p-8 text-center text-muted">
      <Heading className="text-sm font-medium text-ink">{title}</Heading>
      {children}
    </div>
  );
}

/** An answer once it has come, or that it is loading or has failed. */
export function Answer<T>({
  of,
  children,
}: {
  of: { data?: T; error: Problem | null };
  children(data: T): ReactNode;
}) {
  if (!of.error) return of.data ? children(of.data) : <Loading />;
  return (
    <Notice tone="error" className="m-3">
      {of.error.message}
    </Notice>
  );
}

export function Loading({ children = "Loading…" }: { children?: ReactNode }) {
  return (
    <p role="status" className="flex items-center gap-2 p-3 text-muted">
      <LoaderCircle size={14} className="motion-safe:animate-spin" /> {children}
    </p>
  );
}
