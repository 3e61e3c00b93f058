/** What a filled database holds. The same arguments always give the same plan. */
export type Shape = "typical" | "wide";

/** Which of `STYLES` in fill.ts writes a value, or the name of a large one. */
export type Style = "record" | "count" | "path" | "id" | "300kb" | "20mb";

export interface TaskPlan {
  taskId: string;
  /** 0 for a task that is not mapped. */
  width: number;
  keys: [key: string, style: Style][];
}

export interface RunPlan {
  pk: number;
  dagId: string;
  runId: string;
  /** Seconds since 1970. */
  at: number;
  /** An index into `kinds`. */
  kind: number;
}

export interface Plan {
  kinds: TaskPlan[][];
  runs: RunPlan[];
}

/** Above the ids of the recorded runs. */
const FIRST_PK = 1001;
const END = Date.parse("2026-12-31T00:00:00Z") / 1000;
const STEPS = [
  "extract",
  "validate",
  "transform",
  "enrich",
  "dedupe",
  "load",
  "verify",
  "publish",
  "notify",
  "cleanup",
];
const SECOND_KEYS: TaskPlan["keys"] = [
  ["row_count", "count"],
  ["output_path", "path"],
  ["job_id", "id"],
  ["stats", "record"],
  ["checksum", "id"],
];

const pipeline = (prefix: string, firstStyle: Style = "record"): TaskPlan[] =>
  STEPS.map((step, at) => ({
    taskId: prefix + step,
    width: 0,
    keys: [["return_value", at === 0 ? firstStyle : "record"], ...SECOND_KEYS.slice(at % 5, (at % 5) + 1)],
  }));

const single = (taskId: string, key: string, style: Style, width = 0): TaskPlan => ({
  taskId,
  width,
  keys: [[key, style]],
});

/** An even spread over 0 to 1 that looks random. */
const scatter = (n: number) => (n * 0.6180339887498949) % 1;

const dagName = (n: number) =>
  `${["sales", "ads", "billing", "ml", "crm", "iot"][n % 6]}_${["ingest", "daily", "export", "train", "audit"][n % 5]}_${n}`;

export function planOf(shape: Shape, xcoms: number): Plan {
  const mappedWidth = Math.min(100_000, Math.floor(xcoms / 100));
  const special = [
    [...pipeline("").slice(0, 9), single("legacy_export", "legacy_watermark", "count")],
    [single("partition", "return_value", "count", mappedWidth)],
    [single("dump", "return_value", "20mb")],
  ];
  const fanOut = (team: number, style: Style) => [
    single(`plan_${team}`, "return_value", style),
    single("load", "row_count", "count"),
    single(`shard_${team}`, "return_value", "record", 98),
  ];
  const ordinary =
    shape === "typical"
      ? {
          dags: 300,
          perRun: 20,
          kinds: [pipeline(""), pipeline("", "300kb")],
          kindOf: (n: number) => Number(n % 500 === 0),
        }
      : {
          dags: 5000,
          perRun: 100,
          kinds: Array.from({ length: 40 }, (_, team) => fanOut(team, team % 4 === 0 ? "300kb" : "record")),
          kindOf: (_: number, dag: number) => dag % 40,
        };
  const count = Math.round((xcoms - mappedWidth) / ordinary.perRun);
  const dormant = Math.max(8, Math.round(count / 200));
  const runs = Array.from({ length: count }, (_, n): RunPlan => {
    const at = END - (count - n) * 60;
    const dag = Math.floor(ordinary.dags * scatter(n) ** (shape === "typical" ? 3 : 1.5));
    const [dagId, kind] =
      n < dormant
        ? ["retired_report", 0]
        : n === Math.floor(count * 0.9)
          ? ["backfill_partitions", 1]
          : n === Math.floor(count * 0.8)
            ? ["nightly_dump", 2]
            : [dagName(dag), special.length + ordinary.kindOf(n, dag)];
    return {
      pk: FIRST_PK + n,
      dagId,
      kind,
      at,
      runId: `scheduled__${new Date(at * 1000).toISOString().slice(0, 19)}+00:00`,
    };
  });
  return { kinds: [...special, ...ordinary.kinds], runs };
}
