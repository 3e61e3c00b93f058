/** Adding, editing and deleting: checked against the database, made through Airflow, then read back. */
import pLimit from "p-limit";
import { getControl } from "@/app/control";
import { findXcom } from "@/db/queries/find-xcom";
import { layoutName } from "@/db/read";
import { isRunResult, writeTarget } from "@/db/runs/write-target";
import { streamStoredValue } from "@/db/xcoms/value";
import type { XcomWriter } from "@/lib/airflow/control";
import type { ValueSummary } from "@/lib/airflow/xcom";
import { diffWhole } from "@/lib/decoding/diff-whole";
import { summarizeValue } from "@/lib/decoding/summary";
import type { Change, Diff } from "@/lib/diff/types";
import { AppError, isAppError } from "@/lib/errors";
import { getConfig } from "@/lib/settings";
import { singleton } from "@/lib/singleton";
import { jsonText } from "@/lib/values/json-text";
import { collect, take } from "@/lib/values/stream";
import { isContainer } from "@/lib/values/tree";
import { inspectCurrent, keyRefusal } from "./current";
import { faithfulJson } from "./faithful";
import { type ParsedChange, parseChange } from "./request";
import { type BlankDraft, type ChangeResult, type Draft, EDIT_LIMIT } from "./types";

type ChangeOf<Kind> = Extract<ParsedChange, { kind: Kind }>;

/** One at a time, so that of two edits made here from the same version the second is refused. */
const changes = singleton("xcom changes", () => pLimit(1));

const RUN_RESULT = "It is marked as its run's result, and Airflow's API would drop that mark.";
const MAPPED_LENGTH =
  "The number of items changes. A task that is mapped over this value keeps the number that Airflow noted when it was pushed.";

const getWriter = async () => (await getControl()).xcoms;

function refuseIf(reason: string | null): void {
  if (reason) throw new AppError("cannot_change", reason, 422);
}

const unlessGone = <T>(work: Promise<T>) =>
  work.catch((error) => (isAppError(error) && error.code === "not_found" ? null : Promise.reject(error)));

const storedBytes = (id: string, limit: number) =>
  collect(take(streamStoredValue(id, undefined, limit), limit));

const diffOf = (key: string, before: Uint8Array, after: Uint8Array) =>
  diffWhole({ key, bytes: before }, { key, bytes: after }, getConfig().sensitiveNames);

function wholeValue(kind: "added" | "removed", { type, preview }: ValueSummary): Diff {
  const change: Change = { kind, path: "", [kind === "added" ? "after" : "before"]: { type, text: preview } };
  return { changes: [change], counts: { added: 0, removed: 0, changed: 0, [kind]: 1 }, notes: [] };
}

async function currentXcom(writer: XcomWriter, id: string) {
  const airflow = await writer.refusals();
  const [row, bytes] = [await findXcom(id), await storedBytes(id, EDIT_LIMIT + 1)];
  const current = inspectCurrent(row, bytes, getConfig());
  const edit = airflow.write ?? current.refusals.edit ?? ((await isRunResult(row)) ? RUN_RESULT : null);
  return { ...current, row, bytes, refusals: { edit, delete: airflow.delete ?? current.refusals.delete } };
}

export async function blankDraft(dagId?: string): Promise<BlankDraft> {
  const writer = await getWriter();
  const refusal = (await writer.refusals()).write ?? (dagId ? await writer.forbids("add", dagId) : null);
  return { refusal, hasLoops: (await layoutName()) === "3.4" };
}

export async function draftOf(id: string, reveal: boolean): Promise<Draft> {
  const writer = await getWriter();
  const { row, version, refusals, value, hasSecrets } = await currentXcom(writer, id);
  for (const action of ["edit", "delete"] as const)
    refusals[action] ??= await writer.forbids(action, row.dagId);
  const draft = { version, refusals, preview: row.preview };
  if (refusals.edit || (hasSecrets && !reveal)) return { ...draft, text: null };
  const indented = jsonText(value, { indent: true });
  return { ...draft, text: indented.length > EDIT_LIMIT ? jsonText(value) : indented };
}

/** `json` is what the database should now hold, or null for no row. */
async function confirm(id: string, key: string, json: string | null): Promise<void> {
  const stored = await unlessGone(storedBytes(id, 4 * EDIT_LIMIT));
  const agrees =
    stored && json ? (await diffOf(key, Buffer.from(json), stored)).changes.length === 0 : stored === json;
  if (agrees) return;
  const message =
    "Airflow accepted the change, but the database does not show it as sent. Reload and look at the value: a task may have pushed it again, or --database-url may name a replica that lags.";
  throw new AppError("not_as_sent", message, 502);
}

async function add(writer: XcomWriter, change: ChangeOf<"add">): Promise<ChangeResult> {
  const { dag, run, task, map, iteration = null, key, text, preview } = change;
  refuseIf((await writer.refusals()).write);
  const target = { dagId: dag, runId: run, taskId: task, mapIndex: map, iteration, key };
  refuseIf(keyRefusal(key));
  const { address, id, engine, run: started } = await writeTarget(target);
  await writer.requireRun(started);
  if (preview) refuseIf(await writer.forbids("add", dag));
  if (await unlessGone(findXcom(id)))
    throw new AppError(
      "xcom_exists",
      "This task already has an XCom with this key. Edit that one instead.",
      409,
    );
  const json = faithfulJson(text, engine);
  const diff = wholeValue(
    "added",
    summarizeValue({ bytes: Buffer.from(json) }, key, getConfig().sensitiveNames),
  );
  if (preview) return { done: false, id: null, diff };
  await writer.add(address, json);
  await confirm(id, key, json);
  return { done: true, id, diff };
}

async function editOrDelete(writer: XcomWriter, change: ChangeOf<"edit" | "delete">): Promise<ChangeResult> {
  const { row, bytes, value, version, refusals, hasSecrets } = await currentXcom(writer, change.id);
  refuseIf(refusals[change.kind]);
  if (version !== change.version) {
    const message =
      "The value has changed since it was opened, so nothing was written. Look at it again first.";
    throw new AppError("changed_meanwhile", message, 409);
  }
  const { address, engine, run } = await writeTarget(row);
  await writer.requireRun(run);
  const json = change.kind === "edit" ? faithfulJson(change.text, engine, value, hasSecrets) : null;
  const diff = json ? await diffOf(row.key, bytes, Buffer.from(json)) : wholeValue("removed", row);
  if (json) {
    const resized = isContainer(value) && value.items.length !== Object.keys(JSON.parse(json) ?? {}).length;
    diff.notes = resized ? [MAPPED_LENGTH] : [];
  }
  if (change.preview) return { done: false, id: row.id, diff };
  await (json ? writer.edit(address, json) : writer.delete(address));
  await confirm(row.id, row.key, json);
  return { done: true, id: json && row.id, diff };
}

/** For the server action and the API alike. */
export async function changeXcom(input: unknown): Promise<ChangeResult> {
  const writer = await getWriter();
  const change = parseChange(input);
  return changes(() => (change.kind === "add" ? add(writer, change) : editOrDelete(writer, change)));
}
