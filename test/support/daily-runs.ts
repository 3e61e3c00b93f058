/** Runs of a made-up DAG in the SQLite recording of Airflow 2, whose tables take few columns. */
import { execute } from "./fixtures";

const DAY_MS = 86_400_000;
const FIRST_DAY = Date.UTC(2026, 1, 2);

/** By task, or by `task key`. Undefined is a success that pushed nothing. */
export type Pushes = Record<string, unknown>;
export const mapped = (...values: unknown[]) => ({ mapped: values });
export const FAILED = Symbol("failed");

const timeOfDay = (day: number) =>
  new Date(FIRST_DAY + day * DAY_MS).toISOString().replace("T", " ").replace("Z", "000");
const quoted = (text: string) => `'${text.replaceAll("'", "''")}'`;

/** Run `day_N` is due N days after 2 February 2026. They are made in the order of `days`. */
export function addDailyRuns(
  databaseUrl: string,
  dagId: string,
  days: number[],
  pushesOn: (day: number) => Pushes,
): Promise<void> {
  const statements = days.flatMap((day) => {
    const [run, time] = [`'${dagId}', 'day_${day}'`, `'${timeOfDay(day)}'`];
    const pushes = Object.entries(pushesOn(day));
    const state = pushes.some(([, value]) => value === FAILED) ? "failed" : "success";
    return [
      `insert into dag_run (dag_id, run_id, execution_date, run_type, state, clear_number) values (${run}, ${time}, 'scheduled', '${state}', 0)`,
      ...pushes.flatMap(([name, pushed]) => {
        const [task, key = "return_value"] = name.split(" ");
        const several = (pushed as { mapped?: unknown[] } | undefined)?.mapped;
        return (several ?? [pushed]).flatMap((value, at) => {
          const place = `${run}, '${task}', ${several ? at : -1}`;
          return [
            `insert or ignore into task_instance (dag_id, run_id, task_id, map_index, state, try_number, pool, pool_slots) values (${place}, '${value === FAILED ? "failed" : "success"}', 1, 'p', 1)`,
            ...(value === undefined || value === FAILED
              ? []
              : [
                  `insert into xcom (dag_id, run_id, task_id, map_index, dag_run_id, key, value, timestamp) values (${place}, (select max(id) from dag_run), '${key}', cast(${quoted(JSON.stringify(value))} as blob), ${time})`,
                ]),
          ];
        });
      }),
    ];
  });
  return execute(databaseUrl, `begin; ${statements.join(";\n")}; commit`);
}

export const daysUpTo = (count: number) => Array.from({ length: count }, (_, day) => day);
