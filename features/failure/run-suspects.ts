/** Suspects besides a task's inputs: the run's conf, and the DAG's code. */

import type { Param } from "@/lib/airflow/definition";
import type { AirflowSite } from "@/lib/airflow/links";
import { codeLink } from "@/lib/airflow/links";
import type { Run } from "@/lib/airflow/models";
import type { RunRef } from "@/lib/airflow/xcom";
import { lengthOf } from "@/lib/conditions/meet";
import { canonical } from "@/lib/diff/canonical";
import { runHref } from "@/lib/links";
import { plainText } from "@/lib/values/display";
import { pointerStep } from "@/lib/values/path";
import type { Value } from "@/lib/values/tree";
import { field, isContainer, isMapping } from "@/lib/values/tree";
import { kindOfValue } from "../fields/drift/shapes";
import { differsNearlyAlways } from "../fields/drift/statistics";
import { dayWords } from "../fields/drift/words";
import type { Clues } from "./clues";
import type { FailedTask, Suspect } from "./models";
import { brief, withoutNumbers } from "./oddities";
import type { Reception } from "./reception";

/** `confs` are this run's, then those of the successes, the last first. */
export function confSuspects(
  run: RunRef,
  last: Run | undefined,
  confs: Value[],
  params: Param[],
  clues: Clues,
): Suspect[] {
  const names = new Set(confs.slice(0, 2).flatMap((conf) => (isMapping(conf) ? conf.keys.map(String) : [])));
  return [...names].slice(0, 200).flatMap((name): Suspect | [] => {
    const [now, ...earlier] = confs.map((conf) => {
      const given = field(conf, name);
      return given === undefined ? params.find((param) => param.name === name)?.value : given;
    });
    const [text = "", ...texts] = [now, ...earlier].map((value) =>
      value === undefined ? "" : canonical(value),
    );
    const named =
      clues.names(name) || (now !== undefined && !isContainer(now) && clues.names(plainText(now)));

    const isDated =
      typeof now === "string" && /\d{4}/.test(now) && withoutNumbers(text) === withoutNumbers(texts[0] ?? "");
    const isAlike =
      kindOfValue(now ?? null) === kindOfValue(earlier[0] ?? null) &&
      (now === undefined || lengthOf(now) !== 0);
    const isUsual =
      texts.includes(text) || isDated || (texts.length > 2 && differsNearlyAlways(texts) && isAlike);
    if (text === texts[0] || ((isUsual || !last) && !named)) return [];
    const words = (value: Value | undefined) => (value === undefined ? "not set" : brief(value));
    const message = `The conf's \`${name}\` is ${words(now)}${last ? `; it was ${words(earlier[0])}` : ""}.`;
    return {
      kind: "conf",
      message,
      named,
      path: pointerStep(name),
      href: runHref({ dagId: run.dagId, runId: last?.runId ?? run.runId }),
    };
  });
}

/** Airflow stores a changed function over the old one, unless the tasks changed too. Then only the time tells. */
export function codeSuspects(
  now: Reception,
  last: Reception,
  frame: FailedTask["frame"],
  site: AirflowSite | null,
): { suspects: Suspect[]; unchecked: string[] } {
  const [{ dagId, code, file }, { taskId, startDate }] = [now.dag, now.task];
  const before = last.dag.code;
  if (!code || !before)
    return {
      suspects: [],
      unchecked: [`Whether the code changed is not known. ${now.dag.codeUnseen ?? last.dag.codeUnseen}`],
    };
  const href = site ? codeLink(site, dagId) : runHref({ dagId, runId: last.task.runId });
  const lead = (message: string, named = false) => ({
    suspects: [{ kind: "code" as const, message, named, href }],
    unchecked: [],
  });
  const isAfter = (time: string | null) => !!code.storedAt && !!time && code.storedAt > time;
  if (code.version !== before.version && code.text !== before.text) {
    const [own, old] = [file, last.dag.file].map((one) => one?.task(dagId, taskId)?.callable);
    const isNewLine = !!frame?.text && code.text.includes(frame.text) && !before.text.includes(frame.text);
    const detail = isNewLine
      ? ", and the line that raised is new"
      : own && old && own.text !== old.text
        ? `, and \`${own.name}\` changed`
        : "";
    return lead(`The DAG's code has a new version${detail}.`, isNewLine);
  }
  if (code.version !== before.version)
    return lead(
      "The DAG has a new version. Its own file is the same, so the code or settings that it reads changed.",
    );
  if (isAfter(last.task.startDate) && !isAfter(startDate))
    return lead(
      `The DAG's code changed on ${dayWords(code.storedAt ?? "", true)} UTC, after that success. Airflow has not kept the earlier version.`,
    );
  const why = isAfter(startDate)
    ? "the file has changed since this run"
    : !code.storedAt && "that needs --database-url";
  return { suspects: [], unchecked: why ? [`Whether a function's code changed is not known: ${why}.`] : [] };
}
