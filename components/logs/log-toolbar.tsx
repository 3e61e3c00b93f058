import { Eye, EyeOff, ListCollapse, WrapText } from "lucide-react";
import type { ReactNode } from "react";
import type { LogPage } from "@/features/logs/models";
import { stateName } from "@/lib/airflow/run";
import { Button, IconButton } from "../ui/button";

export interface LogOptions {
  wrap: boolean;
  foldChatter: boolean;
  /** Never in the address, so that a shared link shows no secret. */
  reveal: boolean;
}

const LEVEL_NAMES = { "": "All levels", info: "Info and up", warning: "Warnings and up", error: "Errors" };

interface LogToolbarProps {
  page: LogPage | undefined;
  level: string;
  options: LogOptions;
  onOptions(options: LogOptions): void;
  onChange(changes: { try?: number; level?: string }): void;
  /** The search box. */
  children: ReactNode;
}

export function LogToolbar({ page, level, options, onOptions, onChange, children }: LogToolbarProps) {
  const toggle = (name: keyof LogOptions) => ({
    "aria-pressed": options[name],
    onClick: () => onOptions({ ...options, [name]: !options[name] }),
  });
  return (
    <div className="flex shrink-0 flex-wrap items-center gap-1.5 border-b p-2">
      {page && page.tries.length > 0 && (
        <select
          aria-label="Try"
          className="field"
          value={page.try}
          onChange={(event) => onChange({ try: Number(event.target.value) })}
        >
          {page.tries.map(({ number, state }) => (
            <option key={number} value={number}>
              Try {number}
              {state && `: ${stateName(state)}`}
            </option>
          ))}
        </select>
      )}
      <select
        aria-label="Level"
        className="field"
        value={level}
        onChange={(event) => onChange({ level: event.target.value })}
      >
        {Object.entries({ [level]: level, ...LEVEL_NAMES }).map(([value, name]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
      </select>
      {children}
      <IconButton label="Fold Airflow's own lines" {...toggle("foldChatter")} Icon={ListCollapse} />
      <IconButton label="Wrap lines" {...toggle("wrap")} Icon={WrapText} />
      {(options.reveal || page?.lines.some((line) => line.masked)) && (
        <Button {...toggle("reveal")}>
          {options.reveal ? <Eye size={14} /> : <EyeOff size={14} />} Reveal secrets
        </Button>
      )}
    </div>
  );
}
