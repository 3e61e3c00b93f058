import { getTableColumns, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { namedColumns } from "../fields";
import { tries } from "../schema/relations";

type TryColumns = Record<keyof typeof tries.$inferSelect, SQLWrapper>;

/** One branch of the `tries` relation. */
export function selectTries(columns: TryColumns, rest: SQL): SQL {
  const named = Object.entries(getTableColumns(tries)).map(([property, column]) => [
    column.name,
    columns[property as keyof TryColumns],
  ]);
  return sql`select ${namedColumns(Object.fromEntries(named))} ${rest}`;
}

export function triesRelation(...branches: SQL[]): SQL {
  return sql`(${sql.join(branches, sql` union all `)}) ${tries}`;
}
