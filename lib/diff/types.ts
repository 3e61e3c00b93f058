import type { XcomRow } from "../airflow/xcom";

export interface Side {
  /** Python's name for the type; null where the value is masked. */
  type: string | null;
  /** One masked line. */
  text: string;
}

export interface TextPart {
  kind: "same" | "removed" | "added";
  text: string;
}

/** One place where two strings differ. `line` is its number in the later one. */
export interface Passage {
  line: number;
  parts: TextPart[];
}

export interface Change {
  kind: "added" | "removed" | "changed";
  /** As a task would index the value, such as `["rows"][3]`; empty for the value itself. */
  path: string;
  before?: Side;
  after?: Side;
  /** What differs is masked. */
  secret?: true;
  /** For two long strings: the first of the `passageCount` places where they differ. */
  passages?: Passage[];
  passageCount?: number;
}

export interface Diff {
  /** The first `MAX_CHANGES`. */
  changes: Change[];
  counts: Record<Change["kind"], number>;
  /** What the reader should know about how the values were compared. */
  notes: string[];
}

export const MAX_CHANGES = 500;

/** Two larger values do not fit in the decoding process together. */
export const DIFF_LIMIT = 8_000_000;

export interface XcomDiff extends Diff {
  before: XcomRow;
  after: XcomRow;
}

export interface ComparedRun {
  runId: string;
  state: string;
  runAfter: string;
}

export interface ComparedXcom {
  /** `uncompared` is a pair of large values that time did not allow for. */
  status: Change["kind"] | "uncompared";
  before?: XcomRow;
  after?: XcomRow;
}

export interface RunComparison {
  dagId: string;
  run: ComparedRun;
  /** Null when none was named and no earlier run succeeded. */
  base: ComparedRun | null;
  previousSuccess: ComparedRun | null;
  differences: ComparedXcom[];
  unchanged: number;
}
