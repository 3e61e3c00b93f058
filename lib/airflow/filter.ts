export const NAME_FIELDS = ["dag", "run", "task", "key"] as const;
export type NameField = (typeof NAME_FIELDS)[number];

export const NAME_LABELS: Record<NameField, string> = { dag: "DAG", run: "Run", task: "Task", key: "Key" };

/** A name passes if it is one of `is` or holds one of `has` (or both are empty), and is not in `not`. */
export interface NameFilter {
  is: string[];
  has: string[];
  not: string[];
}

/** Inclusive at both ends. */
export interface Range<T> {
  from?: T;
  to?: T;
}

export interface XcomFilter extends Record<NameField, NameFilter> {
  map: Required<Range<number>>[];
  pushed: Range<string>;
  logical: Range<string>;
  hideInternal: boolean;
  earlierTries: boolean;
}

export const exactly = (...names: string[]): NameFilter => ({ is: names, has: [], not: [] });

export const NO_FILTER: XcomFilter = {
  dag: exactly(),
  run: exactly(),
  task: exactly(),
  key: exactly(),
  map: [],
  pushed: {},
  logical: {},
  hideInternal: false,
  earlierTries: false,
};

export const narrows = ({ is, has, not }: NameFilter) => is.length + has.length + not.length > 0;
export const isBounded = (range: Range<string>) => range.from !== undefined || range.to !== undefined;

export const SORT_COLUMNS = [
  "dag",
  "run",
  "task",
  "map",
  "key",
  "type",
  "value",
  "size",
  "pushed",
  "logical",
] as const;
export type SortColumn = (typeof SORT_COLUMNS)[number];

export interface Sort {
  column: SortColumn;
  descending: boolean;
}

/** The only DAGs that can pass, where the filter names them all. */
export const namedDags = ({ dag }: XcomFilter) =>
  dag.is.length > 0 && dag.has.length === 0 ? dag.is : undefined;

export const holds = (name: string, part: string) => name.toLowerCase().includes(part.toLowerCase());

export const namePasses = ({ is, has, not }: NameFilter, name: string) =>
  !not.includes(name) &&
  (is.length + has.length === 0 || is.includes(name) || has.some((part) => holds(name, part)));

export const isWithin = (range: Range<string>, time: string | null) =>
  time === null ? !isBounded(range) : (range.from ?? time) <= time && time <= (range.to ?? time);
