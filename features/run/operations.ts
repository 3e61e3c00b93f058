import "server-only";
import { z } from "zod";
import { exactly } from "@/lib/airflow/filter";
import { dagLink, runLink, taskLink } from "@/lib/airflow/links";
import { RETURN_KEY } from "@/lib/airflow/xcom";
import {
  attemptInput,
  idParameter,
  runIdParameter,
  runInput,
  runRefOf,
  switchParameter,
  taskRefOf,
  wholeNumber,
  word,
} from "@/lib/operations/input";
import { controlProblem, operation } from "@/lib/operations/operation";
import { Masker } from "@/lib/secrets/masker";
import { MAX_COUNTED_XCOMS, RUN_STATES } from "./address";
import { requireRun, taskAddressOf, taskInput } from "./find";
import { flowEdges, flowTasks } from "./graph";
import { knownDag } from "./known-dag";
import { maskedFields } from "./masked";
import {
  dagListModel,
  fieldsModel,
  flowModel,
  progressModel,
  readersModel,
  relatedModel,
  runListModel,
  taskDetailModel,
} from "./models";
import { readersOf } from "./readers";
import { relatedRuns } from "./related";
import { airflowSite } from "./site";
import { taskDetail } from "./task-detail";

const DAGS_PER_PAGE = 100;
const MAX_TASKS = 5000;
const LARGE_RUN_XCOMS = 2000;

export const listDags = operation({
  route: "GET /api/dags",
  summary: "A page of DAGs by id, with those whose file is gone",
  needs: "runs",
  input: z.object({ dag_has: idParameter.optional(), dag_after: idParameter.optional() }),
  output: dagListModel,
  async run({ source }, input) {
    const found = await source.dags({ has: input.dag_has, after: input.dag_after, limit: DAGS_PER_PAGE + 1 });
    const rows = found.slice(0, DAGS_PER_PAGE);
    return { rows, next: found.length > rows.length ? (rows.at(-1)?.dagId ?? null) : null };
  },
});

export const listRuns = operation({
  route: "GET /api/runs",
  summary: "A page of runs, newest first",
  needs: "runs",
  input: z.object({
    dag: idParameter.optional(),
    dag_has: idParameter.optional(),
    state: word(RUN_STATES).optional(),
    cursor: z.string().trim().max(2000).optional().describe("`next` of an earlier answer"),
    limit: wholeNumber(1, 500).default(50),
  }),
  output: runListModel,
  run({ source }, { dag, dag_has, ...query }) {
    const names = dag ? exactly(dag) : { ...exactly(), has: dag_has ? [dag_has] : [] };
    return source.runs({ ...query, dag: names, countUpTo: MAX_COUNTED_XCOMS + 1 });
  },
});

export const runProgress = operation({
  route: "GET /api/run",
  summary: "A run's state, and those of its tasks",
  needs: "runs",
  input: runInput,
  output: progressModel,
  async run(context, input) {
    const { source } = context;
    const { xcoms = 0, ...run } = await requireRun(source, runRefOf(input), Number.MAX_SAFE_INTEGER);
    const [tasks, [dag], site] = await Promise.all([
      source.tasks(run, { limit: MAX_TASKS + 1 }),
      source.dags({ ids: [run.dagId], limit: 1 }),
      airflowSite(context),
    ]);
    return {
      ...run,
      tasks: tasks.slice(0, MAX_TASKS),
      tasksCut: tasks.length > MAX_TASKS,
      xcomCount: xcoms,
      dagIsPaused: dag?.isPaused ?? false,
      site,
      canTrigger: !controlProblem(context),
    };
  },
});

export const runGraph = operation({
  route: "GET /api/run/graph",
  summary: "A run's tasks, and the edges between them",
  internal: true,
  needs: "runs",
  input: runInput.extend({
    brief: switchParameter.describe("Leaves the instances of a large run uncounted"),
  }),
  output: flowModel.extend({ uncounted: z.literal(true).optional() }),
  async run({ source }, input) {
    const ref = runRefOf(input);
    const finding = requireRun(source, ref, input.brief ? LARGE_RUN_XCOMS : undefined);
    const summarize = async () =>
      input.brief && ((await finding).xcoms ?? 0) >= LARGE_RUN_XCOMS
        ? { tasks: [], tasksCut: false, uncounted: true as const }
        : source.taskSummaries(ref);
    const [{ xcoms, ...run }, { tasks, ...counted }, defined] = await Promise.all([
      finding,
      summarize(),
      knownDag(source, ref),
    ]);
    const { definition } = defined;
    return {
      ...run,
      ...counted,
      tasks: flowTasks(definition, tasks),
      edges: flowEdges(definition),
      source: defined.source,
      codeUnseen: defined.codeUnseen,
    };
  },
});

export const runRelated = operation({
  route: "GET /api/run/related",
  summary: "What started a run, and the runs that it started",
  internal: true,
  needs: "runs",
  input: runInput,
  output: relatedModel,
  run: async (context, input) => relatedRuns(context, await requireRun(context.source, runRefOf(input))),
});

export const runFlow = operation({
  route: "GET /api/run/flow",
  summary: "A run's tasks, the edges between them, and what started it",
  needs: "runs",
  input: runInput,
  output: flowModel.extend(relatedModel.shape),
  async run(context, input) {
    const [graph, related] = await Promise.all([
      runGraph.run(context, { ...input, brief: false }),
      runRelated.run(context, input),
    ]);
    return { ...graph, ...related };
  },
});

export const xcomReaders = operation({
  route: "GET /api/readers",
  summary: "The tasks that read an XCom, by the DAGs' definitions and code",
  needs: "runs",
  input: z.object({
    dag: idParameter,
    task: idParameter,
    key: z.string().max(512).default(RETURN_KEY),
    run: runIdParameter.optional().describe("Go by the version of the DAG that this run used"),
  }),
  output: readersModel,
  run: (context, { dag, task, key, run }) => readersOf(context, { dagId: dag, taskId: task, key }, run),
});

export const runConf = operation({
  route: null,
  summary: "A run's conf, masked",
  needs: "runs",
  input: runInput,
  output: fieldsModel,
  async run({ source, settings }, input) {
    const bytes = await source.conf(runRefOf(input));
    return bytes.length === 0 ? [] : maskedFields({ bytes }, new Masker(settings.sensitiveNames));
  },
});

export const runTask = operation({
  route: "GET /api/run/task",
  summary: "A task's inputs, outputs and rendered fields",
  needs: "runs",
  input: taskInput,
  output: taskDetailModel,
  run: (context, input) => taskDetail(context, taskAddressOf(input)),
});

export const taskLinks = operation({
  route: "GET /api/run/links",
  summary: "A task's pages in Airflow's own interface; none when its address is not known",
  needs: "runs",
  input: attemptInput,
  output: z.record(z.string(), z.string()),
  async run(context, input): Promise<Record<string, string>> {
    const [task, site] = [taskRefOf(input), await airflowSite(context)];
    if (!site) return {};
    const region = input.attempt ? (await context.source.tries(task, input.attempt)).region : null;
    return { DAG: dagLink(site, task.dagId), Run: runLink(site, task), Task: taskLink(site, task, region) };
  },
});
