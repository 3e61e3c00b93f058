import { posix } from "node:path";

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

type Values = Map<string, string | undefined>;

/**
 * The log's path below the log folder, or undefined for a template that needs more than names and simple conditions.
 * The template is text from the database, so no template engine sees it.
 */
export function renderLogPath(template: string, address: LogAddress): string | undefined {
  const values = valuesOf(address);
  const path = template.includes("{{") ? renderJinja(template, values) : renderFormat(template, values);
  if (path === undefined || template.includes("log_position")) return path;
  return posix.join(posix.dirname(path), address.loopPosition, posix.basename(path));
}

function valuesOf(address: LogAddress): Values {
  const date = address.logicalDate ? pythonTime(address.logicalDate) : undefined;
  return new Map(
    Object.entries({
      dag_id: address.dagId,
      run_id: address.runId,
      task_id: address.taskId,
      map_index: String(address.mapIndex),
      try_number: String(address.tryNumber),
      id: address.attemptId ?? undefined,
      log_position: address.loopPosition,
      ts: date,
      logical_date: date,
      execution_date: date,
      ds: date?.slice(0, 10),
      ds_nodash: date?.slice(0, 10).replaceAll("-", ""),
      ts_nodash: date?.slice(0, 19).replace(/[-:]/g, ""),
      data_interval_start: address.intervalStart ? pythonTime(address.intervalStart) : "",
      data_interval_end: address.intervalEnd ? pythonTime(address.intervalEnd) : "",
    }),
  );
}

/** As `datetime.isoformat()` writes it. */
function pythonTime(iso: string): string {
  return iso.replace(/(\.0+)?Z$/, "+00:00");
}

function renderFormat(template: string, values: Values): string | undefined {
  const parts = template.split(/\{([^{}]*)\}/).map((part, index) => (index % 2 ? values.get(part) : part));
  return parts.includes(undefined) ? undefined : parts.join("");
}

function renderJinja(template: string, values: Values): string | undefined {
  const branches: boolean[] = [];
  let path = "";
  for (const token of template.split(/(\{\{[^{}]*\}\}|\{%[^{}]*%\})/)) {
    const inner = token.slice(2, -2).replace(/^-|-$/g, "").trim();
    if (!token.startsWith("{%")) {
      if (branches.includes(false)) continue;
      const text = token.startsWith("{{") ? lookUp(inner, values) : token;
      if (text === undefined) return undefined;
      path += text;
    } else if (inner === "endif") branches.pop();
    else if (inner === "else") branches.push(!branches.pop());
    else {
      const holds = condition(inner, values);
      if (holds === undefined) return undefined;
      branches.push(holds);
    }
  }
  return path;
}

function lookUp(expression: string, values: Values): string | undefined {
  const [, name = "", fallback = ""] = /^([\w.]+)(?: *\| *default\(([\w. ]+)\))?$/.exec(expression) ?? [];
  const value = (path: string) =>
    values.get(path.trim().replace(/^(ti|task_instance|dag_run|dag|task)\./, ""));
  return value(name) ?? value(fallback);
}

function condition(statement: string, values: Values): boolean | undefined {
  const [, name = "", operator, bound] = /^if +([\w.]+)(?: *(>=|>|!=|==|<) *(-?\d+))?$/.exec(statement) ?? [];
  const value = lookUp(name, values);
  if (value === undefined) return undefined;
  if (!operator) return value !== "" && value !== "0";
  const sign = Math.sign(Number(value) - Number(bound));
  return { ">=": sign >= 0, ">": sign > 0, "!=": sign !== 0, "==": sign === 0, "<": sign < 0 }[operator];
}
