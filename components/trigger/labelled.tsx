import { type ReactNode, useId } from "react";

interface ControlProps {
  id: string;
  "aria-describedby": string;
  "aria-invalid": boolean;
  spellCheck: false;
  autoComplete: "off";
  className: string;
}

interface LabelledProps {
  label: string;
  /** Beside the label. */
  hint?: string;
  help?: ReactNode;
  problem?: string;
  children(control: ControlProps): ReactNode;
}

/** A control with its label, and with its help and problem tied to it for screen readers. */
export function Labelled({ label, hint, help, problem, children }: LabelledProps) {
  const id = useId();
  return (
    <div className="flex min-w-0 flex-col gap-1 wrap-anywhere">
      <div>
        <label htmlFor={id} className="font-medium">
          {label}
        </label>{" "}
        <span className="text-xs text-muted">{hint}</span>
      </div>
      {children({
        id,
        "aria-describedby": `${id}-notes`,
        "aria-invalid": Boolean(problem),
        spellCheck: false,
        autoComplete: "off",
        className: "field w-full py-1 font-mono text-xs aria-invalid:border-bad",
      })}
      <div id={`${id}-notes`} className="text-xs">
        {problem && <p className="font-medium text-bad">{problem}</p>}
        {help && <div className="text-muted">{help}</div>}
      </div>
    </div>
  );
}
