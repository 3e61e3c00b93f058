import { fieldHint } from "@/features/trigger/fields";
import type { ParamField } from "@/features/trigger/models";
import { Description } from "./description";
import { Labelled } from "./labelled";
import { SeveralInput } from "./several-input";

const BOOLEANS = ["true", "false"].map((value) => ({ label: value, value }));

interface ParamInputProps {
  field: ParamField;
  text: string;
  problem?: string;
  onChange(text: string): void;
}

/** Numbers get a text box too: a number box would round a large integer. */
export function ParamInput({ field, text, problem, onChange }: ParamInputProps) {
  const { name, title, kind, required, nullable, hiddenDefault } = field;
  const hint = [title && name, required && "required", fieldHint(field)].filter(Boolean).join(", ");
  const placeholder = hiddenDefault ? "The DAG's default, not shown" : nullable ? "null" : undefined;
  const shared = {
    value: text,
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  };
  const choices = kind === "boolean" ? BOOLEANS : kind === "choice" ? field.choices : [];
  const help =
    field.markdown && field.description ? <Description markdown={field.description} /> : field.description;
  const lines = kind === "json" || text.includes("\n") || field.schema.includes('"multiline"');
  return (
    <Labelled label={title ?? name} hint={hint} help={help} problem={problem}>
      {(control) => {
        if (kind === "several") return <SeveralInput {...{ field, text, onChange }} invalid={!!problem} />;
        if (choices.length === 0 && !lines) {
          const list = field.choices.length > 0 ? `${control.id}-examples` : undefined;
          return (
            <>
              <input {...control} {...shared} placeholder={placeholder} list={list} />
              {list && (
                <datalist id={list}>
                  {field.choices.map(({ value, label }) => (
                    <option key={value} value={JSON.parse(value)} label={label} />
                  ))}
                </datalist>
              )}
            </>
          );
        }
        if (choices.length === 0) {
          return (
            <textarea
              {...control}
              {...shared}
              placeholder={placeholder}
              rows={1}
              className={`${control.className} field-sizing-content max-h-40`}
            />
          );
        }
        const others = [...new Set([text, ...(placeholder ? [""] : [])])].filter(
          (value) => !choices.some((choice) => choice.value === value),
        );
        return (
          <select {...control} {...shared}>
            {[
              ...others.map((value) => ({ value, label: value || (placeholder ?? "Choose…") })),
              ...choices,
            ].map(({ value, label }) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
        );
      }}
    </Labelled>
  );
}
