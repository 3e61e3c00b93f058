import type { NameField, XcomFilter } from "@/lib/airflow/filter";
import { exactly } from "@/lib/airflow/filter";
import type { Suggestions, XcomCount } from "@/lib/airflow/models";
import type { Source } from "@/lib/source";
import { naturalOrder } from "@/lib/text/natural-order";

const WANTED = 20;
const WALK = { rows: 1000, ms: 1500, msWithNames: 400 };
const NAME_OF = { dag: "dagId", run: "runId", task: "taskId", key: "key" } as const;

/** The start of what matches, for a source that can neither count nor list names. */
const firstRows = (source: Source, filter: XcomFilter, msWithRows = WALK.ms, now = performance.now()) =>
  source.scan({
    filter,
    lazily: true,
    limit: WALK.rows,
    deadline: now + WALK.ms,
    deadlineWithRows: now + msWithRows,
  });

export async function countRows(source: Source, filter: XcomFilter): Promise<XcomCount> {
  if (source.fast.count) return source.fast.count(filter);
  const { found, resume, unlisted } = await firstRows(source, filter);
  return { count: found.length, accuracy: resume || unlisted?.length ? "at_least" : "exact" };
}

async function walkForNames(
  source: Source,
  filter: XcomFilter,
  field: NameField,
  typed: string,
  quick?: boolean,
): Promise<Suggestions> {
  const { found, resume, unlisted } = await firstRows(
    source,
    {
      ...filter,
      [field]: { ...exactly(), has: typed ? [typed] : [] },
    },
    quick ? 0 : WALK.msWithNames,
  );
  return {
    names: [...new Set(found.map(({ row }) => row[NAME_OF[field]]))],
    complete: !resume && !unlisted?.length,
  };
}

/** Names that hold `typed` and have an XCom under the other filters, from the newest runs back. */
export async function suggestNames(
  source: Source,
  filter: XcomFilter,
  field: NameField,
  typed: string,
  quick?: boolean,
): Promise<Suggestions> {
  const { names, complete } = await (source.fast.names?.({ filter, field, typed, wanted: WANTED, quick }) ??
    walkForNames(source, filter, field, typed, quick));
  names.sort(naturalOrder);
  // Run ids hold their dates, so the last is the newest.
  if (field === "run") names.reverse();
  const isTyped = (name: string) => Number(name.toLowerCase() === typed.toLowerCase());
  return {
    names: names.sort((a, b) => isTyped(b) - isTyped(a)).slice(0, WANTED),
    complete: complete && names.length <= WANTED,
  };
}
