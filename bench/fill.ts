/** Grows a recorded Airflow database by a plan, on any layout and engine. Columns not planned are copied from a recorded row. */

import { sql } from "drizzle-orm";
import { text } from "@/db/fields";
import type { Engine } from "@/lib/engine";
import { configure, disconnect, read } from "@/test/support/context";
import { execute } from "@/test/support/fixtures";
import type { Plan, Style } from "./shapes";

const ENGINES = {
  postgres: {
    time: (seconds: string) => `to_timestamp(${seconds})`,
    uuid: (n: string) => `cast(lpad(to_hex(${n}), 32, '0') as uuid)`,
    json: (json: string) => `cast(${json} as jsonb)`,
    bytes: (json: string) => `convert_to(${json}, 'UTF8')`,
    before:
      "set session_replication_role = replica; set maintenance_work_mem = '1GB'; set work_mem = '256MB'",
    after: () => "vacuum analyze",
  },
  mysql: {
    time: (seconds: string) => `from_unixtime(${seconds})`,
    uuid: (n: string) => `lpad(lower(hex(${n})), 32, '0')`,
    json: (json: string) => `cast(${json} as json)`,
    bytes: (json: string) => `cast(${json} as binary)`,
    before: "set foreign_key_checks = 0, unique_checks = 0, time_zone = '+00:00', sql_mode = 'ANSI_QUOTES'",
    after: (tables: string[]) => `analyze table ${tables.join(", ")}`,
  },
  sqlite: {
    time: (seconds: string) => `strftime('%Y-%m-%d %H:%M:%S.000000', ${seconds}, 'unixepoch')`,
    uuid: (n: string) => `printf('%032x', ${n})`,
    json: (json: string) => json,
    bytes: (json: string) => `cast(${json} as blob)`,
    before: "pragma foreign_keys = off; pragma synchronous = off; pragma cache_size = -500000",
    // Airflow never analyzes its SQLite database.
    after: () => "pragma wal_checkpoint(truncate)",
  },
} satisfies Record<Engine, unknown>;

const OWNERS = "legacy_task_data_owner";
const NOISE = "((r.pk * 7919 + t.n * 104729) % 1000003)";
const STYLES: Partial<Record<Style, string>> = {
  record: `concat('{"status": "ok", "rows": ', ${NOISE}, ', "batch": "b', r.pk, 'x', ${NOISE} * 2654435761, '", "tags": ["a", "b"]}')`,
  count: `concat('', ${NOISE})`,
  path: `concat('"s3://lake/', r.dag_id, '/', r.pk, '/', t.task_id, '.parquet"')`,
  id: `concat('"job_', ${NOISE} * 2654435761, '"')`,
};

const records = (count: number) =>
  `[${Array.from({ length: count }, (_, n) => `{"suhu": ${n}, "lembap": ${70 + (n % 10)}}`).join(", ")}]`;
const LARGE = { "300kb": () => records(10_000), "20mb": () => records(630_000) };

function staging(table: string, columns: string, rows: (string | number)[][]): string[] {
  const values = rows.map((row) => `(${row.map((cell) => (typeof cell === "string" ? `'${cell}'` : cell))})`);
  const inserts = Array.from(
    { length: Math.ceil(rows.length / 5000) },
    (_, at) => `insert into ${table} values ${values.slice(at * 5000, at * 5000 + 5000)}`,
  );
  return [`create temporary table ${table} (${columns})`, ...inserts];
}

async function describe(databaseUrl: string, embedded: boolean) {
  configure({ databaseUrl, embedded });
  const found = await read(async ({ dialect, layout, select }) => {
    const catalog = dialect.columnsOf([
      "dag",
      "dag_run",
      "task_instance",
      "xcom",
      "xcom_v1",
      "xcom_v2",
      OWNERS,
    ]);
    const columns = await select(
      { table: text(sql`a`), name: text(sql`b`) },
      sql`from (with c(a, b, t) as (${catalog}) select * from c) c`,
    );
    return { engine: dialect.engine, layout, columns };
  });
  await disconnect();
  return found;
}

export async function fill(databaseUrl: string, { kinds, runs }: Plan, embedded = false): Promise<void> {
  const { engine, layout, columns } = await describe(databaseUrl, embedded);
  const { time, uuid, before, after, ...stored } = ENGINES[engine];
  const store = stored[layout.storage];
  const copy = (table: string, from: string, planned: Record<string, string>, like = "1 = 1") => {
    const names = columns.filter((column) => column.table === table).map((column) => column.name);
    const values = names.map((name) => planned[name] ?? `model."${name}"`);
    return `insert into ${table} (${names.map((name) => `"${name}"`)}) select ${values} from (select * from ${table} where ${like} limit 1) model cross join ${from}`;
  };

  let n = 0;
  const tasks = kinds.flatMap((plans, kind) =>
    plans.flatMap(({ taskId, width }, step) =>
      Array.from({ length: width || 1 }, (_, index) => [kind, n++, step, taskId, width ? index : -1]),
    ),
  );
  const keys = kinds.flatMap((plans, kind) =>
    plans.flatMap((task, step) => task.keys.map(([key, style], k) => [kind, step, k, key, style])),
  );
  const name = engine === "mysql" ? "varchar(250) collate utf8mb3_bin" : "varchar(250)";
  const attemptId = "(r.pk * 1000000 + t.n)";
  const coordinates = {
    dag_id: "r.dag_id",
    run_id: "r.run_id",
    task_id: "t.task_id",
    map_index: "t.map_index",
    region_index: "t.map_index",
  };
  const [due, started, ended] = ["r.due", "r.due + t.step * 50", "r.due + t.step * 50 + 5"].map(time) as [
    string,
    string,
    string,
  ];
  const ofTasks = "plan_run r join plan_task t on t.kind = r.kind";
  const xcomTable = layout.name === "3.4" ? "xcom_v2" : "xcom";
  const tables = ["dag", "dag_run", "task_instance", xcomTable];
  const small = `case k.style ${Object.entries(STYLES)
    .map(([style, json]) => `when '${style}' then ${json}`)
    .join(" ")} end`;
  const valueType = {
    postgres: { json: "jsonb", bytes: "bytea" },
    mysql: { json: "json", bytes: "longblob" },
    sqlite: { json: "text", bytes: "blob" },
  }[engine][layout.storage];

  // MySQL stores rows by their key whatever the order, and cannot sort large values.
  const inPushOrder = engine === "mysql" ? "" : "order by r.pk, t.n, k.k";
  const xcoms = (table: string, ofRuns: string) =>
    copy(
      table,
      `${ofTasks} join plan_key k on k.kind = t.kind and k.step = t.step left join plan_large large on large.style = k.style where ${ofRuns} ${inPushOrder}`,
      {
        ...coordinates,
        id: uuid(`${attemptId} * 4 + k.k`),
        task_instance_id: uuid(attemptId),
        dag_run_id: "r.pk",
        key: "k.name",
        value: `coalesce(large.content, ${store(small)})`,
        timestamp: ended,
        mapped_length: "null",
      },
    );
  // In an upgraded database, the older half of the runs is from before the upgrade.
  const isUpgraded = layout.xcomSources.length > 1;
  const upgradedAt = isUpgraded ? (runs[runs.length >> 1]?.pk ?? 0) : 0;

  const statements = [
    before,
    ...staging(
      "plan_run",
      `pk bigint primary key, dag_id ${name}, run_id ${name}, due bigint, kind int`,
      runs.map((run) => [run.pk, run.dagId, run.runId, run.at, run.kind]),
    ),
    ...staging(
      "plan_task",
      `kind int, n bigint, step int, task_id ${name}, map_index int, primary key (kind, n)`,
      tasks,
    ),
    ...staging(
      "plan_key",
      `kind int, step int, k int, name ${name}, style varchar(9), primary key (kind, step, k)`,
      keys,
    ),
    `create temporary table plan_large (style varchar(9) primary key, content ${valueType})`,
    ...Object.entries(LARGE).map(
      ([style, json]) => `insert into plan_large values ('${style}', ${store(`'${json()}'`)})`,
    ),
    copy("dag", "(select distinct dag_id from plan_run) r", {
      dag_id: "r.dag_id",
      dag_display_name: "null",
      is_paused: "true",
    }),
    copy(
      "dag_run",
      "plan_run r order by r.pk",
      {
        ...coordinates,
        ...Object.fromEntries(
          [
            "execution_date",
            "logical_date",
            "run_after",
            "queued_at",
            "start_date",
            "created_at",
            "data_interval_start",
            "data_interval_end",
          ].map((column) => [column, due]),
        ),
        id: "r.pk",
        run_type: "'scheduled'",
        end_date: time("r.due + 600"),
      },
      "dag_id = 'dag_xcom' and state = 'success'",
    ),
    copy(
      "task_instance",
      `${ofTasks} order by r.pk, t.n`,
      {
        ...coordinates,
        id: uuid(attemptId),
        start_date: started,
        end_date: ended,
        task_display_name: "t.task_id",
      },
      "task_id = 'ringkas' and state = 'success'",
    ),
    xcoms(xcomTable, `r.pk > ${upgradedAt}`),
    ...(isUpgraded
      ? [
          xcoms("xcom_v1", `r.pk <= ${upgradedAt}`),
          copy(OWNERS, `${ofTasks} where r.pk <= ${upgradedAt}`, {
            ...coordinates,
            task_instance_id: uuid(attemptId),
          }),
        ]
      : []),
    ...(engine === "postgres" ? ["select setval('dag_run_id_seq', max(id)) from dag_run"] : []),
  ];
  await execute(databaseUrl, statements.join(";\n"));
  await execute(databaseUrl, after(tables));
}
