import type { XcomRow } from "@/lib/airflow/models";
import type { Due } from "@/lib/source";
import { compare } from "@/lib/text/compare";

/** What tells apart the values of one task and key within a run. */
export const slotOf = ({ mapIndex, iteration }: XcomRow) => `${mapIndex} ${iteration}`;

type Line = Due & { iteration?: number | null };

export const earliestFirst = (a: Line, b: Line) =>
  compare(a.runAfter, b.runAfter) || a.runNumber - b.runNumber || (a.iteration ?? 0) - (b.iteration ?? 0);
