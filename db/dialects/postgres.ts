import { inArray, type SQL, sql } from "drizzle-orm";
import { groupsOf } from "@/lib/groups";
import { commaList } from "../fields";
import { type Dialect, MEGABYTE, skipScan } from "./dialect";
import { jsonPathOf } from "./json-path";

/** Postgres sets its matcher up for each row, at a cost that follows the pattern, so common starts are said once. */
function patternOf(fragments: string[][]): string {
  if (fragments.some((letters) => letters.length === 0)) return "";
  const branches = [...groupsOf(fragments, ([first = ""]) => first)].map(
    ([first, alike]) =>
      first.replace(/[ -/:-@[-^`{-~]/, "\\$&") + patternOf(alike.map((letters) => letters.slice(1))),
  );
  return branches.length > 1 ? `(?:${branches.join("|")})` : branches.join("");
}

/** One pass over the text, however many fragments. The C collation folds only ASCII, and quickly. */
const matchesAny = (text: SQL, fragments: string[]) =>
  sql`(${text} collate "C") ~* ${patternOf(fragments.map((fragment) => [...fragment]))}::text`;

const listed = (names: string[]) =>
  sql`(select json_array_elements_text(${JSON.stringify(names)}::json) as name)`;

export const postgresDialect: Dialect = {
  engine: "postgres",
  values: {
    json: {
      bytes: (value) => sql`convert_to(${value}::text, 'UTF8')`,
      storedSize: (value) => sql`pg_column_size(${value})`,
      storedSizeIsExact: false,
      // Lower than elsewhere because it counts compressed bytes.
      previewLimit: 128 * 1024,
      holdsAny: (value, fragments) => matchesAny(sql`${value}::text`, fragments),
      meets(value, steps, comparison) {
        const path = jsonPathOf(steps, comparison);
        // Outside a subquery, the path would be parsed again for each row.
        return path === undefined ? undefined : sql`(${value} @@ (select ${path}::text::jsonpath))`;
      },
      mayHaveField: (value, name) => sql`${value} ?| array[${name}::text, '__classname__', '__type']`,
      // The first fiftieth of a long list, without its closing bracket.
      start: (value) => sql`convert_to(nullif(left(jsonb_path_query_array(${value},
        'strict $ ? (@.size() >= 1000)[0 to last / 50]', '{}', true)::text, -1), '['), 'UTF8')`,
    },
    bytes: {
      bytes: (value) => sql`${value}`,
      storedSize: (value) => sql`octet_length(${value})`,
      storedSizeIsExact: true,
      previewLimit: MEGABYTE,
      isPickle: (value) => sql`substr(${value}, 1, 1) = decode('80', 'hex')`,
      holdsAny: (value, fragments) =>
        matchesAny(
          sql`encode(${value}, 'escape')`,
          fragments.map((fragment) => fragment.replaceAll("\\", "\\\\")),
        ),
    },
  },
  lateral: true,
  orderedJoin: sql`cross join`,
  // Given equalities, the planner may take an index that lacks the last column, and read every map index of a task.
  atKey: (columns, values) =>
    sql`where (${commaList(columns)}) between (${values}) and (${values}) order by ${commaList(columns)} limit 1`,
  columnsOf: (tables) => sql`
    select relname, attname, format_type(atttypid, null)
    from pg_catalog.pg_class join pg_catalog.pg_attribute on attrelid = pg_class.oid
    where ${inArray(sql`relname`, tables)} and pg_table_is_visible(pg_class.oid)
      and attnum > 0 and not attisdropped`,
  serverVersion: sql`split_part(current_setting('server_version'), ' ', 1)`,
  estimatedRows: (table) =>
    sql`(select reltuples from pg_catalog.pg_class where oid = to_regclass(${table}))`,
  // Spelled out per letter, because lower() knows only ASCII in a database with the C locale.
  nameHas: (name, fragment) =>
    /^[ -~]*$/.test(fragment)
      ? sql`strpos(lower(${name} collate "C"), ${fragment.toLowerCase()}) > 0`
      : sql`strpos(translate(${name}, ${fragment.toUpperCase()}, ${fragment.toLowerCase()}), ${fragment.toLowerCase()}) > 0`,
  listed,
  distinct: skipScan(listed),
  chunkStarts: (first, length, step) =>
    sql`lateral (select generate_series(${first}, greatest(${length}, ${first}), ${step}) as start)`,
};
