import "server-only";
import { z } from "zod";
import { taskModel } from "@/lib/airflow/models";
import type { PullCall } from "@/lib/airflow/pull-call";
import { AppError } from "@/lib/errors";
import { idParameter } from "@/lib/operations/input";
import { operation } from "@/lib/operations/operation";
import type { Viewer } from "@/lib/viewer";
import { includes } from "@/lib/viewer";
import { taskAddressOf, taskInput } from "../run/find";
import { likeliestReader } from "../run/graph";
import { flowModel } from "../run/models";
import { runGraph } from "../run/operations";
import { findCaller, pullFacts } from "./facts";
import { pullModel } from "./models";
import { callOf, pullQuery } from "./request";
import { explainPull } from "./test-pull";
import { versionFor } from "./version";
import { keyAsDagId } from "./why-missing";

/** XComs that are hidden from the viewer would be explained as never pushed. */
async function requireXcomsOf(viewer: Viewer, dagId: string, call: PullCall): Promise<void> {
  const { xcoms } = await viewer.scope([dagId]);
  if (includes(xcoms, dagId)) return;
  const message = `Airflow shows you no XComs of a DAG named ${dagId}, so this call cannot be tested. Check the name, or ask for the permission to read its XComs.`;
  throw new AppError("forbidden", call.dagIdByPlace ? `${message} ${keyAsDagId(call)}` : message, 403);
}

export const testPull = operation({
  route: "GET /api/pull",
  summary: "What a task's xcom_pull reads, and why",
  needs: "xcoms",
  input: pullQuery,
  output: pullModel,
  async run(context, input) {
    const caller = await findCaller(context.source, taskAddressOf(input));
    const call = callOf(input, caller.mapIndex);
    await requireXcomsOf(context.viewer, call.dagId ?? caller.dagId, call);
    return explainPull(await versionFor(context, input.airflow), caller, call, pullFacts(context, caller));
  },
});

export const pullCaller = operation({
  route: null,
  summary: "The task that a pull is tested from: the one named, or one downstream of `task_ids`",
  needs: "runs",
  input: taskInput.extend({ task: idParameter.optional(), task_ids: pullQuery.shape.task_ids }),
  output: z.object({ caller: taskModel.extend({ dagId: z.string(), runId: z.string() }), flow: flowModel }),
  async run(context, input) {
    const flow = await runGraph.run(context, { ...input, brief: false });
    const task = input.task ?? likeliestReader(flow.edges, input.task_ids[0] ?? flow.tasks[0]?.taskId ?? "");
    return { caller: await findCaller(context.source, taskAddressOf({ ...input, task })), flow };
  },
});
