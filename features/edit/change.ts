/** Adding, editing and deleting: checked against the source, made through Airflow, then read back. */

import type { z } from "zod";
import type { ValueSummary } from "@/lib/airflow/models";
import { diffWhole } from "@/lib/decoding/diff-whole";
import { summarizeValue } from "@/lib/decoding/summary";
import type { Change, Diff } from "@/lib/diff/models";
import { AppError, isAppError } from "@/lib/errors";
import type { Context } from "@/lib/operations/operation";
import { controlOf } from "@/lib/operations/operation";
import type { Settings } from "@/lib/settings";
import { jsonText } from "@/lib/values/json-text";
import { isContainer } from "@/lib/values/tree";
import { valueStart } from "../value/whole-value";
import { inspectCurrent, keyRefusal } from "./current";
import { EDIT_LIMIT, faithfulJson } from "./faithful";
import type { addBody, ChangeResult, Draft, deleteBody } from "./models";

const RUN_RESULT = "It is marked as its run's result, and Airflow's API would drop that mark.";
const MAPPED_LENGTH =
  "The number of items changes. A task that is mapped over this value keeps the number that Airflow noted when it was pushed.";

function refuseIf(reason: string | null): void {
  if (reason) throw new AppError("cannot_change", reason, 422);
}

const unlessGone = <T>(work: Promise<T>) =>
  work.catch((error) => (isAppError(error) && error.code === "not_found" ? null : Promise.reject(error)));

function wholeValue(kind: "added" | "removed", { type, preview }: ValueSummary): Diff {
  const change: Change = { kind, path: "", [kind === "added" ? "after" : "before"]: { type, text: preview } };
  return { changes: [change], counts: { added: 0, removed: 0, changed: 0, [kind]: 1 }, notes: [] };
}

const diffOf = ({ sensitiveNames }: Settings, key: string, before: Uint8Array, after: Uint8Array) =>
  diffWhole({ key, bytes: before }, { key, bytes: after }, sensitiveNames);

async function currentXcom(context: Context, id: string) {
  const { source, settings } = context;
  const airflow = await controlOf(context).xcoms.refusals();
  const [row, bytes] = [await source.xcom(id), await valueStart(source, id, EDIT_LIMIT + 1)];
  const current = inspectCurrent(row, bytes, settings);
  const edit =
    airflow.write ??
    current.refusals.edit ??
    ((await source.writeTarget(row)).isRunResult ? RUN_RESULT : null);
  return { ...current, row, bytes, refusals: { edit, delete: airflow.delete ?? current.refusals.delete } };
}

export async function draftOf(context: Context, id: string, reveal: boolean): Promise<Draft> {
  const writer = controlOf(context).xcoms;
  const { row, version, refusals, value, hasSecrets } = await currentXcom(context, id);
  for (const action of ["edit", "delete"] as const)
    refusals[action] ??= await writer.forbids(action, row.dagId);
  const draft = { version, refusals, preview: row.preview };
  if (refusals.edit || (hasSecrets && !reveal)) return { ...draft, text: null };
  const indented = jsonText(value, { indent: true });
  return { ...draft, text: indented.length > EDIT_LIMIT ? jsonText(value) : indented };
}

/** `json` is what the database should now hold, or null for no row. */
async function confirm(
  { source, settings }: Context,
  id: string,
  key: string,
  json: string | null,
): Promise<void> {
  const stored = await unlessGone(valueStart(source, id, 4 * EDIT_LIMIT));
  const agrees =
    stored && json
      ? (await diffOf(settings, key, Buffer.from(json), stored)).changes.length === 0
      : stored === json;
  if (agrees) return;
  const message =
    "Airflow accepted the change, but it does not read back as sent. Reload and look at the value: a task may have pushed it again, or --database-url may name a replica that lags.";
  throw new AppError("not_as_sent", message, 502);
}

export async function add(context: Context, change: z.output<typeof addBody>): Promise<ChangeResult> {
  const { source, settings } = context;
  const { xcoms: writer, requireRun } = controlOf(context);
  const { dag, run, task, map, iteration = null, key, text, preview } = change;
  refuseIf((await writer.refusals()).write);
  const target = { dagId: dag, runId: run, taskId: task, mapIndex: map, iteration, key };
  refuseIf(keyRefusal(key));
  const { address, id, run: started } = await source.writeTarget(target);
  await requireRun(started);
  if (preview) refuseIf(await writer.forbids("add", dag));
  if (await unlessGone(source.xcom(id)))
    throw new AppError(
      "xcom_exists",
      "This task already has an XCom with this key. Edit that one instead.",
      409,
    );
  const json = faithfulJson(text, (await source.about()).engine);
  const diff = wholeValue(
    "added",
    summarizeValue({ bytes: Buffer.from(json) }, key, settings.sensitiveNames),
  );
  if (preview) return { done: false, id: null, diff };
  await writer.add(address, json);
  await confirm(context, id, key, json);
  return { done: true, id, diff };
}

/** Without `text`, it deletes. */
export async function editOrDelete(
  context: Context,
  change: z.output<typeof deleteBody> & { text?: string },
): Promise<ChangeResult> {
  const { source, settings } = context;
  const { xcoms: writer, requireRun } = controlOf(context);
  const { row, bytes, value, version, refusals, hasSecrets } = await currentXcom(context, change.id);
  refuseIf(change.text === undefined ? refusals.delete : refusals.edit);
  if (version !== change.version) {
    const message =
      "The value has changed since it was opened, so nothing was written. Look at it again first.";
    throw new AppError("changed_meanwhile", message, 409);
  }
  const [{ address, run }, { engine }] = [await source.writeTarget(row), await source.about()];
  await requireRun(run);
  const json = change.text !== undefined ? faithfulJson(change.text, engine, value, hasSecrets) : null;
  const diff = json ? await diffOf(settings, row.key, bytes, Buffer.from(json)) : wholeValue("removed", row);
  if (json) {
    const resized = isContainer(value) && value.items.length !== Object.keys(JSON.parse(json) ?? {}).length;
    diff.notes = resized ? [MAPPED_LENGTH] : [];
  }
  if (change.preview) return { done: false, id: row.id, diff };
  await (json ? writer.edit(address, json) : writer.delete(address));
  await confirm(context, row.id, row.key, json);
  return { done: true, id: json && row.id, diff };
}
