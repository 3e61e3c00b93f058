import type { XcomRow } from "@/lib/airflow/models";

export function RowTags({ row }: { row: XcomRow & { gap?: string } }) {
  const tags = [
    row.internal && "Airflow's own",
    row.asText && (row.asText === "yes" ? "as text" : "maybe as text"),
    row.mapName,
    row.iteration !== null && `iteration ${row.iteration}`,
    row.earlierTry !== null && `earlier try ${row.earlierTry}`,
    row.gap && `no value at index ${row.gap}`,
  ];
  return tags.map(
    (tag) =>
      tag && (
        <span key={tag} className="tag float-right ml-1.5 max-w-48 truncate leading-4">
          {tag}
        </span>
      ),
  );
}
