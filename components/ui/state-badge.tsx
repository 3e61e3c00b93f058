import {
  CircleCheck,
  CircleDashed,
  CircleSlash,
  CircleX,
  LoaderCircle,
  type LucideIcon,
  RotateCw,
} from "lucide-react";
import { stateName } from "@/lib/airflow/run";

const LOOKS = new Map<string, [LucideIcon, string]>([
  ["success", [CircleCheck, "text-good"]],
  ["failed", [CircleX, "text-bad"]],
  ["upstream_failed", [CircleX, "text-warn"]],
  ["running", [LoaderCircle, "text-accent"]],
  ["up_for_retry", [RotateCw, "text-warn"]],
  ["skipped", [CircleSlash, "text-muted"]],
]);

/** A run's or task's state, as a shape and a word. States that are not known are shown by name. */
export function StateBadge({ state, iconOnly = false }: { state: string | null; iconOnly?: boolean }) {
  const [Icon, colour] = LOOKS.get(state ?? "") ?? [CircleDashed, "text-muted"];
  const name = stateName(state);
  return (
    <span
      title={name}
      className={`relative inline-flex items-center gap-1 font-sans whitespace-nowrap ${colour}`}
    >
      <Icon size={13} className={state === "running" ? "shrink-0 motion-safe:animate-spin" : "shrink-0"} />
      <span className={iconOnly ? "sr-only" : undefined}>{name}</span>
    </span>
  );
}
