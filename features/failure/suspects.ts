import pLimit from "p-limit";
import type { AirflowSite } from "@/lib/airflow/links";
import type { Run } from "@/lib/airflow/models";
import { UNMAPPED } from "@/lib/airflow/xcom";
import { CONF } from "@/lib/columns";
import { runHref } from "@/lib/links";
import type { Context } from "@/lib/operations/operation";
import { rememberedFor } from "@/lib/remembered";
import { type Masker, merged, replaced } from "@/lib/secrets/masker";
import { maskXcom } from "@/lib/secrets/tree";
import { compare } from "@/lib/text/compare";
import { includes } from "@/lib/viewer";
import { xcomName } from "../fields/read";
import { findInstance } from "../run/find";
import type { KnownDag } from "../run/known-dag";
import { dagFileOf } from "../run/known-dag";
import { unlessDenied } from "../run/unseen";
import { Clues } from "./clues";
import type { Ending } from "./ending";
import { COMPARED_BYTES, inputSuspects, inputsOf } from "./input-suspects";
import type { FailedTask, Suspect } from "./models";
import { nameAt } from "./oddities";
import { successesBefore, valuesIn } from "./past";
import { Reception } from "./reception";
import { codeSuspects, confSuspects } from "./run-suspects";

const MAX_SUSPECTS = 8;
const MAX_SIBLINGS = 50;
const LIKELIEST_FIRST: Suspect["kind"][] = [
  "field_removed",
  "type",
  "empty",
  "number",
  "value",
  "field_added",
  "conf",
  "code",
  "item",
];

/** One failed run, and what all its tasks' explanations share. */
export interface Case {
  context: Context;
  run: Run;
  dag: KnownDag;
  masker: Masker;
  site: AirflowSite | null;
}

function verdictOf(
  suspects: Suspect[],
  lastSuccess: Run | undefined,
  compared: number,
  isWhole: boolean,
): string {
  const since = lastSuccess && `\`${lastSuccess.runId}\`, the last run in which it succeeded`;
  if (suspects.length > 0)
    return `${since ? `Compared with ${since}.` : "No earlier run in which it succeeded was found."} Each is a lead, not a proof.`;
  if (!since) return "No earlier run in which it succeeded was found, so there is nothing to compare with.";
  if (!isWhole) return `Nothing is unusual in what could be compared with ${since}.`;
  return `${compared > 0 ? "Its inputs look normal" : "It reads no XCom, and the conf looks normal"}: nothing is unusual beside ${since}. That points away from the data.`;
}

/** How an instance's inputs, conf and code differ from the last run in which its task succeeded. */
export async function suspectsOf(
  { context, run, dag, masker, site }: Case,
  now: Reception,
  ending: Ending,
  item: string | null,
): Promise<Pick<FailedTask, "suspects" | "verdict" | "lastSuccess" | "unchecked">> {
  const [{ source, viewer }, { taskId, mapIndex, iteration }, clues] = [context, now.task, new Clues(ending)];
  const [successes, listed, { value: params = [] }, beside, { xcoms }] = await Promise.all([
    rememberedFor(context, ["successes", taskId], () => successesBefore(source, run, taskId)),
    inputsOf(now),
    rememberedFor(context, "params", () => unlessDenied(source.params(run.dagId))),
    mapIndex === UNMAPPED ? [] : source.tasks(run, { taskId, iteration, limit: MAX_SIBLINGS }),
    viewer.scope([run.dagId]),
  ]);
  const seesXcoms = includes(xcoms, run.dagId);
  const inputs = seesXcoms ? listed.inputs : [];
  const [lastSuccess] = successes;
  const [lastTask, lastFile, past] = await Promise.all([
    lastSuccess && findInstance(source, { ...lastSuccess, taskId }),
    lastSuccess && dagFileOf(source, lastSuccess),
    valuesIn(
      context,
      [run, ...successes],
      inputs.length > 0 ? inputs.map((input) => input.taskId) : [taskId],
    ),
  ]);
  const last =
    lastSuccess &&
    lastTask &&
    new Reception(
      context,
      { ...dag, code: undefined, file: undefined, ...lastFile },
      { ...lastSuccess, ...lastTask },
      { limit: COMPARED_BYTES },
    );
  const siblings = beside.filter(({ state }) => state === "success").map((task) => task.mapIndex);

  const comparison = { now, last, older: past.slice(2), siblings, clues };
  const ofInputs = await pLimit(4).map(inputs, (input) => inputSuspects(source, input, comparison));
  const confs = past.map(({ pushed }) => pushed.get(xcomName(CONF))?.values[0] ?? null);
  const defaults = params.map((param) => ({ ...param, value: maskXcom(param.value, param.name, masker) }));
  const ofCode = last && codeSuspects(now, last, ending.frame, site);
  const found = [
    ...ofInputs.flatMap((some) => some ?? []),
    ...confSuspects(run, lastSuccess, confs, defaults, clues),
    ...(ofCode?.suspects ?? []),
  ];
  if (item && siblings.length > 0 && !found.some((one) => one.taskId) && !clues.blamesSurroundings) {
    const message = `Index ${mapIndex} received ${item.replaceAll("`", "\\u0060")}, and other indexes succeeded with their items.`;
    found.push({
      kind: "item",
      message,
      named: clues.names(item.replace(/^"|"$/g, "")),
      href: runHref(now.task),
    });
  }

  const unread = inputs
    .filter((_, at) => !ofInputs[at])
    .map((input) => `\`${input.taskId}\` · \`${input.key}\``);
  const gaps = [
    ...(seesXcoms ? [] : ["Airflow does not let you read this DAG's XComs."]),
    ...(unread.length > 0 ? [`Not compared, being over 2 MB or unreadable: ${unread.join(", ")}.`] : []),
  ];
  const suspects = found
    .sort(
      (a, b) =>
        compare(b.named, a.named) ||
        LIKELIEST_FIRST.indexOf(a.kind) - LIKELIEST_FIRST.indexOf(b.kind) ||
        compare(clues.isOnTheLine(nameAt(b.path)), clues.isOnTheLine(nameAt(a.path))),
    )
    // With multiple_outputs, each field is there twice.
    .filter(({ message }, at, all) => all.findIndex((other) => other.message === message) === at)
    .slice(0, MAX_SUSPECTS)
    .map((suspect) => ({
      ...suspect,
      message: replaced(suspect.message, merged(masker.known?.spansIn(suspect.message) ?? [])),
    }));
  return {
    lastSuccess: lastSuccess?.runId ?? null,
    suspects,
    verdict: verdictOf(suspects, lastSuccess, inputs.length, gaps.length === 0),
    unchecked: [...gaps, ...listed.unchecked, ...(ofCode?.unchecked ?? [])],
  };
}
