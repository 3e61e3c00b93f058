import { parseTypedJson } from "@/features/trigger/conf";
import type { ParamField } from "@/features/trigger/models";
import { checked } from "@/lib/errors";
import { jsonText } from "@/lib/values/json-text";
import { itemsOf } from "@/lib/values/tree";

interface SeveralInputProps {
  field: ParamField;
  /** A JSON list. */
  text: string;
  invalid: boolean;
  onChange(text: string): void;
}

export function SeveralInput({ field, text, invalid, onChange }: SeveralInputProps) {
  const chosen = itemsOf(checked(() => parseTypedJson(text)).value).map((item) => jsonText(item));
  const others = [...new Set(chosen)].filter(
    (value) => !field.choices.some((choice) => choice.value === value),
  );
  const toggle = (value: string) =>
    onChange(
      `[${(chosen.includes(value) ? chosen.filter((other) => other !== value) : [...chosen, value]).join(", ")}]`,
    );
  return (
    <fieldset
      aria-label={field.title ?? field.name}
      className="flex max-h-40 flex-wrap gap-x-3 overflow-auto"
    >
      {[...field.choices, ...others.map((value) => ({ value, label: value }))].map(({ value, label }) => (
        <label key={value} className="flex min-h-6 items-center gap-1.5">
          <input
            type="checkbox"
            aria-invalid={invalid}
            checked={chosen.includes(value)}
            onChange={() => toggle(value)}
          />
          {label}
        </label>
      ))}
    </fieldset>
  );
}
