import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROUTES } from "@/features/api/registry";
import type { ParamChanges } from "@/lib/url";
import { ROOT } from "./servers/process";

/** Every page under `app/` and every request of the API, as `GET /api/xcoms/{id}`. */
export function discoverRoutes(): string[] {
  const files = readdirSync(join(ROOT, "app"), { recursive: true, encoding: "utf8" });
  return [
    ...files.filter((file) => /(^|\/)page\.tsx$/.test(file)).map((file) => `GET ${dirname(`/${file}`)}`),
    ...ROUTES.map(({ method, path }) => `${method} ${path}`),
    "GET /api/openapi.json",
  ];
}

/** A request about the recorded run of `dag_xcom`. */
export interface Visit {
  /** The permission without which `shows` must not appear, besides that for the DAG. */
  needs?: "xcoms" | "logs";
  query?: ParamChanges;
  body?: object;
  /** Text of the answer that the request does not hold. Absent where the route sends nothing from the database. */
  shows?: RegExp;
  /** Needs no sign-in. */
  open?: true;
}

export const RUN = { dag: "dag_xcom", run: "manual__2026-11-01T00:00:00+00:00" };
export const TASK = { ...RUN, task: "ringkas" };

export interface Xcoms {
  /** The return value of `ringkas`, which also fills `{id}`. */
  id: string;
  /** That of `baca_sensor`. */
  otherId: string;
}

export function visits({ id, otherId }: Xcoms): Record<string, Visit> {
  const value = { needs: "xcoms", shows: /rata_rata/ } as const;
  const log = { needs: "logs", query: TASK, shows: /Ringkasan/ } as const;
  const run = { query: RUN, shows: /baca_sensor/ };
  const named = { shows: /dag_xcom/ };
  const stale = { version: "stale", preview: true };
  const changed = { needs: "xcoms", shows: /changed_meanwhile|cannot_change/ } as const;
  return {
    "GET /": { ...run, needs: "xcoms" },
    "GET /compare": { needs: "xcoms", query: { ...RUN, base: RUN.run }, shows: /[1-9] unchanged/ },
    "GET /diff": { ...value, query: { before: otherId, after: id } },
    "GET /examples": {},
    "GET /history": { ...value, query: TASK },
    "GET /logs": { query: TASK },
    "GET /pull": { ...value, query: { ...RUN, task: "baca_sensor", task_ids: "ringkas" } },
    "GET /run": run,
    "GET /runs": named,
    "GET /sign-in": { open: true },
    "GET /status": {},
    "GET /storage": { ...named, needs: "xcoms" },
    "GET /api/compare": {
      needs: "xcoms",
      query: { ...RUN, base: RUN.run },
      shows: /"unchanged":[1-9]/,
    },
    "GET /dag": { ...value, query: { dag: RUN.dag } },
    "GET /api/dag": { ...value, query: { dag: RUN.dag } },
    "GET /api/dag/steps": { ...value, query: { dag: RUN.dag } },
    "GET /api/fields": { ...value, query: { dag: RUN.dag } },
    "GET /api/table": { ...value, query: { dag: RUN.dag } },
    "GET /api/table/export": { ...value, query: { dag: RUN.dag } },
    "GET /api/drift": { query: { dag: RUN.dag }, shows: /Too few runs/ },
    "GET /api/compare/usual": { query: { ...RUN, base: RUN.run }, shows: /routine/ },
    "GET /api/dags": named,
    "GET /api/diff": { ...value, query: { before: otherId, after: id } },
    "GET /api/health": { open: true },
    "GET /api/history": { ...value, query: { ...TASK, run: null } },
    "GET /api/logs": log,
    "GET /api/logs/download": log,
    "GET /api/logs/search": { ...log, query: { ...TASK, find: "Ringkasan" }, shows: /\[\{?("\w+":)?\d/ },
    "GET /api/openapi.json": {},
    "GET /api/pull": { ...value, query: { ...RUN, task: "baca_sensor", task_ids: "ringkas" } },
    "GET /api/run": run,
    "GET /api/run/flow": run,
    "GET /api/run/graph": run,
    "GET /api/run/related": { query: RUN, shows: /origins/ },
    "GET /api/readers": { query: { ...RUN, task: "baca_sensor" }, shows: /"readers"/ },
    "GET /api/failure": { needs: "logs", query: { dag: RUN.dag }, shows: /ZeroDivisionError/ },
    "GET /api/inputs": { needs: "xcoms", query: TASK, shows: /26, 27/ },
    "GET /open": {},
    "GET /api/open": { query: { url: "/dags/a" } },
    "GET /api/xcom": { ...value, query: TASK },
    "GET /api/xcoms/{id}/json": value,
    "GET /api/run/links": { query: { ...TASK, attempt: "any" } },
    "GET /api/run/task": { query: TASK, shows: /DecoratedOperator/ },
    "GET /api/runs": named,
    "GET /api/storage": { ...named, needs: "xcoms" },
    "GET /api/storage/exact": { ...named, needs: "xcoms" },
    "GET /api/suggest": { ...named, needs: "xcoms", query: { field: "dag" } },
    "GET /api/trigger/dags": named,
    "GET /api/trigger/form": { query: RUN, shows: /Temperatures/ },
    "GET /api/xcoms": { ...value, query: { q: "rata_", dag_has: "g_x" } },
    "POST /api/xcoms": { body: { ...TASK, key: "return_value", text: "1", preview: true } },
    "GET /api/xcoms/count": { needs: "xcoms", query: { task: "ringkas" }, shows: /"count":[1-9]/ },
    "GET /api/xcoms/draft": {},
    "GET /api/xcoms/rows": { ...value, query: { xcom: id } },
    "GET /api/xcoms/export": { ...value, query: { run_has: "11-01", task_has: "ring" } },
    "GET /api/xcoms/{id}": value,
    "PATCH /api/xcoms/{id}": { ...changed, body: { ...stale, text: "1" } },
    "DELETE /api/xcoms/{id}": { ...changed, body: stale },
    "GET /api/xcoms/{id}/content": value,
    "GET /api/xcoms/{id}/draft": value,
    "GET /api/xcoms/{id}/raw": value,
    "GET /api/xcoms/{id}/row": value,
  };
}
