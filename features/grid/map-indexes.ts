import type { XcomFilter } from "@/lib/airflow/filter";
import { AppError } from "@/lib/errors";

export function parseMapIndexes(text: string): XcomFilter["map"] {
  const parts = text
    .replace(/(?<=\d)\s*(–|\.\.|-)\s*/g, "..")
    .split(/[,;\s]+/)
    .filter(Boolean);
  return parts.map((part) => {
    const [, from, to = from] = /^(-1|\d{1,9})(?:\.\.(\d{1,9}))?$/.exec(part) ?? [];
    if (from === undefined || Number(from) > Number(to)) {
      throw new AppError(
        "bad_filter",
        `"${text}" is not a list of map indexes. Write it like 0, 2, 5-9; unmapped is -1.`,
      );
    }
    return { from: Number(from), to: Number(to) };
  });
}
