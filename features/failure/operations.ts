import "server-only";
import { AppError } from "@/lib/errors";
import { revealParameter, runIdParameter, runInput, runRefOf } from "@/lib/operations/input";
import { download, operation } from "@/lib/operations/operation";
import { runsOfDag } from "../fields/read";
import { findCaller } from "../pull/facts";
import { requireRun, taskAddressOf, taskInput } from "../run/find";
import { explainFailure } from "./explain";
import { inputsFile } from "./inputs-file";
import { failureModel } from "./models";

export const runFailure = operation({
  route: "GET /api/failure",
  summary: "Why a run's tasks failed: each exception, and how the inputs differ from the last success",
  needs: "runs",
  input: runInput.extend({
    run: runIdParameter.optional().describe("Exact run id; the DAG's last failed run without it"),
  }),
  output: failureModel,
  async run(context, { dag: dagId, run: runId }) {
    const { source } = context;
    const [run] = runId
      ? [await requireRun(source, { dagId, runId })]
      : (await source.runsByDue({ dagId, state: "failed", limit: 1 })).rows;
    if (run) return explainFailure(context, run);
    await runsOfDag(source, dagId, 1);
    throw new AppError("no_such_run", `${dagId} has no failed run.`, 404);
  },
});

export const taskInputs = operation({
  route: "GET /api/inputs",
  summary: "A Python file that defines `kwargs` as a task received them",
  needs: "xcoms",
  input: taskInput.extend({ reveal: revealParameter }),
  output: download,
  async run(context, input) {
    const [run, task] = await Promise.all([
      requireRun(context.source, runRefOf(input)),
      findCaller(context.source, taskAddressOf(input)),
    ]);
    const text = await inputsFile(context, run, task, input.reveal);
    return {
      body: new Blob([text]).stream(),
      mediaType: "text/plain; charset=utf-8",
      fileName: `${task.taskId.replace(/\W/g, "_")}_inputs.py`,
    };
  },
});
