import type { DayUsage, LargeValue, NamedUsage, Usage } from "@/lib/airflow/storage";
import { addUsage, noUsage } from "@/lib/airflow/usage";

export const LARGEST_LISTED = 20;
const NAMES_LISTED = 200;
/** Keys can be made up per run. Past this many, a new small one counts only towards its task. */
const MAX_KEYS = 100_000;
const KEPT_ANYWAY_BYTES = 1_000_000;

/** Some XComs of one DAG, grouped either by task and key or by day. */
export interface Group extends Usage {
  dagId: string;
  taskId: string;
  key: string;
  day: string | null;
}

const rounded = <T extends Usage>(usage: T): T => ({
  ...usage,
  rows: Math.round(usage.rows),
  bytes: Math.round(usage.bytes),
  storedBytes: Math.round(usage.storedBytes),
  large: Math.round(usage.large),
});

function addTo<T extends Usage>(
  sums: Map<string, T>,
  name: Omit<T, keyof Usage>,
  part: Usage,
  weight: number,
) {
  const id = Object.values(name).join("\0");
  const sum = sums.get(id) ?? (Object.assign(noUsage(), name) as T);
  addUsage(sum, part, weight);
  sums.set(id, sum);
}

const largestFirst = (sums: Map<string, NamedUsage>, count?: number) =>
  [...sums.values()]
    .sort((a, b) => b.bytes - a.bytes)
    .slice(0, count)
    .map(rounded);

/** Adds up groups as they are read, in memory that follows the names and not the rows. */
export class Tally {
  readonly total = noUsage();
  largest: LargeValue[] = [];
  private readonly dags = new Map<string, NamedUsage>();
  private readonly tasks = new Map<string, NamedUsage>();
  private readonly keys = new Map<string, NamedUsage>();
  private readonly days = new Map<string, DayUsage>();

  /** `weight` is how many such groups a sampled one stands for. */
  add(group: Group, weight = 1): void {
    const { dagId, taskId, key, day } = group;
    if (day !== null) {
      addTo(this.days, { day }, group, weight);
      return;
    }
    addUsage(this.total, group, weight);
    addTo(this.dags, { dagId }, group, weight);
    addTo(this.tasks, { dagId, taskId }, group, weight);
    const known = this.keys.size < MAX_KEYS || this.keys.has([dagId, taskId, key].join("\0"));
    if (known || group.bytes >= KEPT_ANYWAY_BYTES) addTo(this.keys, { dagId, taskId, key }, group, weight);
  }

  /** The size that a value must pass to be listed among the largest. */
  get threshold(): number {
    return this.largest[LARGEST_LISTED - 1]?.bytes ?? -1;
  }

  addLargest(values: LargeValue[]): void {
    this.largest = [...this.largest, ...values].sort((a, b) => b.bytes - a.bytes).slice(0, LARGEST_LISTED);
  }

  summary() {
    return {
      total: rounded(this.total),
      dags: largestFirst(this.dags),
      tasks: largestFirst(this.tasks, NAMES_LISTED),
      keys: largestFirst(this.keys, NAMES_LISTED),
      largest: this.largest,
      days: [...this.days.values()].sort((a, b) => a.day.localeCompare(b.day)).map(rounded),
    };
  }
}
