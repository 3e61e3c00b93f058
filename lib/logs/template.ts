import { posix } from "node:path";
import { Template } from "@huggingface/jinja";

export const DEFAULT_TEMPLATE =
  "dag_id={{ ti.dag_id }}/run_id={{ ti.run_id }}/task_id={{ ti.task_id }}/{% if ti.map_index >= 0 %}map_index={{ ti.map_index }}/{% endif %}attempt={{ try_number }}.log";

/** What a log's file name can be made of. Times are ISO 8601 in UTC. */
export interface LogAddress {
  dagId: string;
  runId: string;
  taskId: string;
  mapIndex: number;
  tryNumber: number;
  /** The logical date, or when the run was due if it has none. */
  logicalDate: string | null;
  intervalStart: string | null;
  intervalEnd: string | null;
  attemptId: string | null;
  /** Such as `pass=2/map=0`; empty outside a loop. */
  loopPosition: string;
}

/** Nothing in a file name needs these, and they could run for as long as they like. */
const UNBOUNDED = /\{%-?\s*(for|macro|call|set)\b|\brange\b|\*/;

const PRINTED_NAME = /\{\{-?\s*(?:(?:ti|task_instance|dag_run|dag|task)\.)?([a-z_]\w*)/gi;

/** A datetime as Jinja prints it. pendulum 2, which Airflow used up to 2.8, puts a `T` in place of the space. */
type Separator = " " | "T";

/** As `datetime.isoformat()` writes it. */
const isoformat = (iso: string) => iso.replace(" ", "T").replace(/(\.0+)?Z$/, "+00:00");

const FIELDS: Record<string, [from: number, to: number]> = {
  Y: [0, 4],
  y: [2, 4],
  m: [5, 7],
  d: [8, 10],
  H: [11, 13],
  M: [14, 16],
  S: [17, 19],
};
const PARTS = { year: "Y", month: "m", day: "d", hour: "H", minute: "M", second: "S" };

const strftime = (time: string, format: string) =>
  format.replace(/%(.)/g, (_, code: string) => {
    const place = FIELDS[code];
    if (!place) throw new Error(`strftime has no %${code} here.`);
    return time.slice(...place);
  });

/** The engine's values have no methods, so those of a datetime become functions. */
const withFunctions = (template: string) =>
  template
    .replace(/([\w.]+)\.strftime\(/g, "strftime($1, ")
    .replace(/([\w.]+)\.isoformat\(\)/g, "isoformat($1)")
    .replace(
      /([\w.]+)\.(year|month|day|hour|minute|second)\b(?=[^{]*[}%]\})/g,
      (_, time, part: keyof typeof PARTS) => `(strftime(${time}, "%${PARTS[part]}") | int)`,
    );

function namesOf(address: LogAddress, separator: Separator) {
  const time = (iso: string | null) => (iso ? isoformat(iso).replace("T", separator) : null);
  const date = time(address.logicalDate);
  const compact = date && strftime(date, "%Y%m%dT%H%M%S");
  return {
    dag_id: address.dagId,
    run_id: address.runId,
    task_id: address.taskId,
    map_index: address.mapIndex,
    try_number: address.tryNumber,
    id: address.attemptId,
    log_position: address.loopPosition,
    ts: date && isoformat(date),
    logical_date: date,
    execution_date: date,
    ds: date?.slice(0, 10),
    ds_nodash: compact?.slice(0, 8),
    ts_nodash: compact,
    data_interval_start: time(address.intervalStart),
    data_interval_end: time(address.intervalEnd),
  };
}

function renderFormat(template: string, address: LogAddress): string | undefined {
  const names = new Map(Object.entries(namesOf(address, "T")));
  const parts = template.split(/\{([^{}]*)\}/).map((part, index) => (index % 2 ? names.get(part) : part));
  return parts.includes(undefined) ? undefined : parts.join("");
}

function renderJinja(template: string, address: LogAddress, separator: Separator): string | undefined {
  if (UNBOUNDED.test(template)) return undefined;
  const names = namesOf(address, separator);
  // Jinja would print nothing for a name that only Airflow has, and the path would be wrong.
  if ([...template.matchAll(PRINTED_NAME)].some(([, name = ""]) => !Object.hasOwn(names, name)))
    return undefined;
  const owners = { ti: names, task_instance: names, dag_run: names, dag: names, task: names };
  try {
    return new Template(withFunctions(template)).render({ ...names, ...owners, strftime, isoformat });
  } catch {
    return undefined;
  }
}

/**
 * The log's path below the log folder, or undefined for a template that cannot be rendered here.
 * The template is text from the database. The engine interprets it, and compiles nothing into JavaScript.
 */
export function renderLogPath(
  template: string,
  address: LogAddress,
  separator: Separator = " ",
): string | undefined {
  const path = template.includes("{{")
    ? renderJinja(template, address, separator)
    : renderFormat(template, address);
  if (path === undefined || template.includes("log_position")) return path;
  return posix.join(posix.dirname(path), address.loopPosition, posix.basename(path));
}
