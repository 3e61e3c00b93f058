import type { FieldPlace } from "@/lib/columns";
import { holdsWith, isMasked, lengthOf, meeting, stepInto } from "@/lib/conditions/meet";
import type { Condition } from "@/lib/conditions/parse";
import { WHOLE_VALUE } from "@/lib/conditions/parse";
import { slipIn } from "@/lib/conditions/slips";
import { MASK } from "@/lib/secrets/mask";
import { formatCount } from "@/lib/text/format";
import { clip } from "@/lib/text/text";
import { plainText } from "@/lib/values/display";
import { pointerSteps } from "@/lib/values/path";
import type { Value } from "@/lib/values/tree";
import { isMapping, numberText } from "@/lib/values/tree";
import { compareValues } from "../grid/decoded-order";
import type { Cell, TableColumn, TableRow } from "./models";
import type { RunValues } from "./read";
import { xcomName } from "./read";

const CELL_LENGTH = 200;

const valueAt = (value: Value, path: string) =>
  pointerSteps(path).reduce<Value | undefined>(
    (node, step) => stepInto(node, isMapping(node) || !/^\d+$/.test(step) ? step : Number(step)),
    value,
  );

function rangeOf(values: Value[], textOf: (value: Value) => string): Pick<Cell, "text" | "number"> {
  const sorted = values.map(textOf).sort(compareValues);
  const [lowest = "", highest = ""] = [sorted[0], sorted.at(-1)];
  const isNumber = values.every((value) => numberText(value) !== null);
  return {
    text: lowest === highest ? lowest : `${lowest} to ${highest}`,
    number: isNumber ? highest : undefined,
  };
}

function cellOf({ pushed, isCut }: RunValues, place: FieldPlace, limit: number): Cell | null {
  const xcom = pushed.get(xcomName(place));
  if (!xcom) return null;
  const { values, isSeveral } = xcom;
  const count = `${formatCount(values.length)}${isCut ? "+" : ""}`;
  if (isSeveral && place.isLength && !place.path)
    return { text: count, number: String(values.length), count: values.length };
  const id = isSeveral ? undefined : xcom.id?.();
  if (values.includes(undefined))
    return { text: isSeveral ? `${count} values, not read` : "not read", id, unread: true };
  const found = values
    .map((value) => valueAt(value ?? null, place.path))
    .map((value) =>
      value === undefined || !place.isLength ? value : isMasked(value) ? MASK : lengthOf(value),
    )
    .filter((value) => value !== undefined);
  if (found.length === 0) return null;
  const range = rangeOf(found, (value) => numberText(value) ?? clip(plainText(value, { limit }), limit));
  if (!isSeveral) return { ...range, id };
  return {
    ...range,
    text: `${formatCount(found.length)}${isCut ? "+" : ""} × ${range.text}`,
    count: found.length,
  };
}

/** Each comparison may be met by another XCom of the run, or by its conf. */
const meetsAll = (where: Condition[], { pushed }: RunValues) =>
  holdsWith(where, (comparison) =>
    [...pushed.values()].some(
      ({ taskId, key, values }) =>
        // `value` is an XCom's, and a run's conf is none.
        (taskId !== null || comparison.field.steps[0] !== WHOLE_VALUE) &&
        values.some((value) => value !== undefined && meeting(comparison, value, key) !== undefined),
    ),
  );

export const rowOf = (values: RunValues, columns: TableColumn[], limit = CELL_LENGTH): TableRow => ({
  ...values.run,
  cells: columns.map((column) => cellOf(values, column, limit)),
});

export const rowsMeeting = (where: Condition[], runs: RunValues[], columns: TableColumn[], limit?: number) =>
  runs.filter((run) => meetsAll(where, run)).map((run) => rowOf(run, columns, limit));

export const slipAmong = (where: Condition[], runs: RunValues[]) =>
  slipIn(
    where,
    runs
      .slice(0, 20)
      .flatMap(({ pushed }) =>
        [...pushed.values()].map(({ key, values }) => ({ key, value: values[0] ?? null })),
      ),
  );
