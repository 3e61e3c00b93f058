/** Reads the addresses of Airflow's own interface and API. They are only ever parsed. */

interface AirflowPlace {
  dagId: string;
  runId?: string;
  /** Airflow 2 also names a run by this. */
  logicalDate?: string;
  taskId?: string;
  mapIndex?: number;
  iteration?: number;
  tryNumber?: number;
  isLog: boolean;
}

export const MAX_ADDRESS_LENGTH = 4000;

/** The first web address in a text, without what a chat program or a sentence puts around it. */
export const addressIn = (text: string) =>
  /https?:\/\/[^\s<>"'|]+/i.exec(text.slice(0, MAX_ADDRESS_LENGTH))?.[0].replace(/[.,;:)\]]+$/, "");

function unencoded(step: string): string {
  try {
    return decodeURIComponent(step);
  } catch {
    return step;
  }
}

/** In a query, a plus sign that was not encoded is read as a space. No id holds one. */
const withPlus = (text: string | null | undefined) => text?.trim().replaceAll(" ", "+") || undefined;
const indexIn = (text: string | undefined) => (/^\d{1,9}$/.test(text ?? "") ? Number(text) : undefined);

export function readAirflowAddress(text: string): AirflowPlace | undefined {
  const typed = text
    .slice(0, MAX_ADDRESS_LENGTH)
    .trim()
    .replace(/(T[\d:.%A]+) (\d\d)/g, "$1+$2")
    .replaceAll("&amp;", "&");
  const given = addressIn(typed) ?? typed;
  const address = /^[\w.-]+:\d/.test(given) ? `http://${given}` : given;
  if (!URL.canParse(address, "http://airflow")) return undefined;
  const url = new URL(address, "http://airflow");
  const query = (...names: string[]) =>
    withPlus(names.map((name) => url.searchParams.get(name)).find(Boolean));
  // A sign-in page names where it leads.
  const next = /\/login\/?$/.test(url.pathname) && query("next");
  if (next) return readAirflowAddress(next);

  const steps = url.pathname.split("/").filter(Boolean).map(unencoded);
  const [, inPath, ...rest] = steps.includes("dags") ? steps.slice(steps.indexOf("dags")) : [];
  const take = (...names: string[]) => (names.includes(rest[0] ?? "") ? rest.splice(0, 2)[1] : undefined);
  const dagId = inPath ?? query("dag_id");
  if (!dagId || !/^[\p{L}\p{N}_.-]{1,250}$/u.test(dagId)) return undefined;
  const runId = withPlus(take("runs", "dagRuns")) ?? query("dag_run_id", "run_id");
  const taskId = take("tasks", "taskInstances") ?? query("task_id");
  const mapIndex = indexIn(
    take("mapped") ?? (indexIn(rest[0]) === undefined ? query("map_index") : rest.shift()),
  );
  const tryNumber = indexIn(query("try_number") ?? (rest[0] === "logs" ? rest[1] : undefined)) || undefined;
  return {
    dagId,
    runId,
    logicalDate: runId ? undefined : query("execution_date", "logical_date"),
    taskId: taskId === "group" && rest.length > 0 ? undefined : taskId,
    mapIndex,
    iteration: mapIndex === undefined && query("region_id") ? indexIn(query("region_index")) : undefined,
    tryNumber,
    isLog:
      query("tab") === "logs" ||
      tryNumber !== undefined ||
      rest[0] === "logs" ||
      (!inPath && steps.at(-1) === "log"),
  };
}
