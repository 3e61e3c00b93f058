import { z } from "zod";
import { holds } from "../airflow/filter";
import { nearMisses } from "../text/near-miss";
import type { Value } from "../values/tree";
import { isMapping } from "../values/tree";
import { startsOf, stepInto } from "./meet";
import type { Condition } from "./parse";

export const slipModel = z
  .object({ typed: z.string(), meant: z.string() })
  .describe("A name in a condition that no recent value has, and the nearest that one does");
export type Slip = z.output<typeof slipModel>;

const namesIn = (values: Value[]) =>
  values.flatMap((value) => (isMapping(value) ? value.keys.filter((key) => typeof key === "string") : []));

/** The first name in these conditions that none of the values has, where one of them has a name much like it. */
export function slipIn(conditions: Condition[], xcoms: { key: string; value: Value }[]): Slip | undefined {
  for (const { field } of conditions.flat(2)) {
    let values = xcoms.map(({ value }) => value);
    for (const [depth, step] of field.steps.entries()) {
      const next =
        depth === 0
          ? xcoms.flatMap(({ key, value }) => startsOf(step, value, key))
          : values.map((value) => stepInto(value, step)).filter((value) => value !== undefined);
      if (next.length === 0) {
        const [typed, names] = [
          String(step),
          [...namesIn(values), ...(depth === 0 ? xcoms.map(({ key }) => key) : [])],
        ];
        const meant =
          nearMisses(typed, names)[0] ?? names.find((name) => typed.length > 2 && holds(name, typed));
        if (meant) return { typed, meant };
        break;
      }
      values = next;
    }
  }
  return undefined;
}
