import { useState } from "react";
import { confText, parseConf } from "@/features/trigger/conf";
import { fieldProblem, fieldText, fieldValue } from "@/features/trigger/fields";
import type { ParamField } from "@/features/trigger/models";
import { checked } from "@/lib/errors";

/**
 * One conf, edited as JSON or through fields. The JSON text is what is sent.
 * A field also keeps what was typed in it, which may not be a value yet.
 */
export function useConfEditor(initial: string) {
  const [text, setText] = useState(initial);
  const [typed, setTyped] = useState(new Map<string, string>());
  const { value: conf, problem } = checked(() => parseConf(text));

  return {
    text,
    problem,
    editText(next: string) {
      setText(next);
      setTyped(new Map());
    },
    field(field: ParamField) {
      const draft = typed.get(field.name);
      const unreadable = draft === undefined ? undefined : checked(() => fieldValue(field, draft)).problem;
      return {
        text: draft ?? fieldText(field, conf?.get(field.name)),
        problem: conf && (unreadable ?? fieldProblem(field, conf.get(field.name))),
      };
    },
    editField(field: ParamField, draft: string) {
      setTyped(new Map(typed).set(field.name, draft));
      const { value, problem } = checked(() => fieldValue(field, draft));
      if (!conf || problem) return;
      const next = new Map(conf);
      if (value === undefined) next.delete(field.name);
      else next.set(field.name, value);
      setText(confText(next));
    },
  };
}
