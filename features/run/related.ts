import type { z } from "zod";
import { TRIGGER_KEY } from "@/lib/airflow/internal-keys";
import type { Run, XcomRow } from "@/lib/airflow/models";
import { summarizeValue } from "@/lib/decoding/summary";
import type { Context } from "@/lib/operations/operation";
import { Masker } from "@/lib/secrets/masker";
import { maskText } from "@/lib/secrets/text";
import { maskValue } from "@/lib/secrets/tree";
import { clip } from "@/lib/text/text";
import { decodeValue } from "@/lib/values/decode";
import { jsonText } from "@/lib/values/json-text";
import { field, stringOf } from "@/lib/values/tree";
import { includes } from "@/lib/viewer";
import { maskedValue } from "../value/masked-value";
import { findInstance, findRun } from "./find";
import type { RunOrigin, relatedModel } from "./models";
import { unlessDenied } from "./unseen";

const MAX_TRIGGERED = 20;
const EXTRA_LENGTH = 2000;

/** The run that a `trigger_run_id` names. Its DAG is in the task's rendered fields, or else the only one with such a run. */
async function triggeredBy(context: Context, row: XcomRow): Promise<Run | undefined> {
  const { source } = context;
  const [runId, task] = await Promise.all([maskedValue(context, row), findInstance(source, row)]);
  if (typeof runId !== "string" || !task) return undefined;
  const rendered = await source.renderedFields({ ...row, ...task });
  const dagId = rendered && stringOf(field(decodeValue(rendered), "trigger_dag_id"));
  if (dagId) return findRun(source, { dagId, runId });
  const others = (await source.runs({ runId, limit: 3 })).rows.filter(
    (run) => run.dagId !== row.dagId || run.runId !== row.runId,
  );
  return others.length === 1 ? others[0] : undefined;
}

async function triggerOf(context: Context, run: Run): Promise<RunOrigin[]> {
  const { value: rows = [] } = await unlessDenied(context.source.triggersAround(run));
  const shown = summarizeValue(
    { bytes: Buffer.from(JSON.stringify(run.runId)) },
    TRIGGER_KEY,
    context.settings.sensitiveNames,
  ).preview;
  const origins: RunOrigin[] = [];
  for (const row of rows.filter(({ preview }) => preview === shown).slice(0, MAX_TRIGGERED)) {
    const { dagId, runId, taskId } = row;
    if ((await triggeredBy(context, row))?.dagId === run.dagId)
      origins.push({ kind: "run", dagId, runId, taskId });
  }
  return origins;
}

/** What started a run, and what it started. */
export async function relatedRuns(context: Context, run: Run): Promise<z.output<typeof relatedModel>> {
  const { source, settings } = context;
  const noun = (await source.about()).major === 2 ? "dataset" : "asset";
  const events = (which: "received" | "sent") =>
    unlessDenied(
      source.assetEvents(run, which),
      "What started this run",
      `${noun}, ${noun}_event, dagrun_${noun}_event`,
    );
  const [parents, received, sent, { value: pushed = [] }] = await Promise.all([
    triggerOf(context, run),
    /^(asset|dataset)_triggered$/.test(run.runType) ? events("received") : undefined,
    events("sent"),
    unlessDenied(source.xcoms({ dagId: run.dagId, runs: run, key: TRIGGER_KEY, limit: MAX_TRIGGERED })),
  ]);
  const masker = new Masker(settings.sensitiveNames);
  const { dags } = await context.viewer.scope(
    (received?.value ?? []).flatMap((event) => event.source?.dagId ?? []),
  );
  const fromAssets = (received?.value ?? []).map(({ uri, timestamp, extra, source: from }): RunOrigin => {
    const text = jsonText(maskValue(extra, masker));
    const place = from && includes(dags, from.dagId) ? from : {};
    return {
      kind: "asset",
      ...place,
      uri: maskText(uri, masker),
      timestamp,
      extra: clip(text, EXTRA_LENGTH),
    };
  });
  const started = await Promise.all([
    ...pushed.map(async (row) => ({ taskId: row.taskId, run: await triggeredBy(context, row) })),
    ...(sent.value ?? [])
      .flatMap((event) => event.started.map((ref) => ({ ref, taskId: event.source?.taskId ?? "" })))
      .slice(0, MAX_TRIGGERED)
      .map(async ({ ref, taskId }) => ({ taskId, run: await findRun(source, ref) })),
  ]);
  const triggered = new Map(
    started.flatMap(({ taskId, run }) =>
      run
        ? [
            [
              `${run.dagId} ${run.runId}`,
              { dagId: run.dagId, runId: run.runId, state: run.state, byTaskId: taskId },
            ],
          ]
        : [],
    ),
  );
  return {
    origins: [...parents, ...fromAssets],
    triggered: [...triggered.values()],
    originsUnseen: received?.unseen,
  };
}
