import { runHasEnded } from "@/lib/airflow/run";
import { RETURN_KEY } from "@/lib/airflow/xcom";
import type { Context } from "@/lib/operations/operation";
import { compare } from "@/lib/text/compare";
import { plural } from "@/lib/text/format";
import { naturalOrder } from "@/lib/text/natural-order";
import { pause } from "@/lib/work/pause";
import { columnOf, leftOutOf } from "../fields";
import type { Drift, DriftFinding } from "../models";
import type { RunValues, RunWindow } from "../read";
import { xcomName } from "../read";
import type { Tracks } from "../tracks";
import { rootOf } from "../tracks";
import { MIN_RUNS } from "./levels";
import { missingXcoms } from "./missing";
import { quantityChanges } from "./quantities";
import { seriesMaker } from "./series";
import { fieldChanges, newValues, typeChanges } from "./shapes";
import { median, stepsOf } from "./statistics";
import { dayWords } from "./words";

const MOST_OF_A_DAY_MS = 20 * 3_600_000;
const SHAPE_FIRST: DriftFinding["kind"][] = [
  "field_removed",
  "type",
  "missing",
  "spike",
  "shift",
  "stalled",
  "new_value",
  "field_added",
];

export async function findingsIn({ source, signal }: Context, tracks: Tracks): Promise<DriftFinding[]> {
  const { runs } = tracks;
  if (runs.length < MIN_RUNS) return [];
  const times = runs.map(({ run }) => Date.parse(run.runAfter));
  const seriesOf = seriesMaker(times);
  const changes = await missingXcoms(source, tracks, seriesOf);
  for (const track of tracks.all.filter(({ taskId }) => taskId !== null)) {
    for (const find of [typeChanges, fieldChanges, quantityChanges, newValues])
      changes.push(...find(track, seriesOf));
    await pause(signal);
  }

  const withTime = median(stepsOf(times)) < MOST_OF_A_DAY_MS;
  const findings = changes.map(
    ({ kind, track, isLength = false, renamedTo, runs: places, words }): DriftFinding => {
      const [before, first, last] = places.map((place) => runs[place]) as [RunValues, RunValues, RunValues];
      const { column, taskId, key, path, label } = columnOf({ ...track, isLength });
      const idIn = ({ pushed }: RunValues) =>
        rootOf(track).counts ? undefined : pushed.get(xcomName(track))?.id?.();
      const { runId, runAfter } = first.run;
      const message = `\`${taskId}\` · \`${label}\` ${words(dayWords(runAfter, withTime))}.`;
      return {
        kind,
        column,
        taskId,
        key,
        path,
        renamedTo: renamedTo?.path,
        runId,
        runAfter,
        lastRunId: last.run.runId,
        message,
        before: idIn(before),
        after: idIn(first),
      };
    },
  );
  findings.sort(
    (a, b) =>
      compare(b.runAfter, a.runAfter) ||
      SHAPE_FIRST.indexOf(a.kind) - SHAPE_FIRST.indexOf(b.kind) ||
      compare(a.key !== RETURN_KEY, b.key !== RETURN_KEY) ||
      naturalOrder(a.column, b.column),
  );
  // With multiple_outputs, each field is there twice.
  const said = new Set<string>();
  return findings.filter(({ runId, message }) => said.size < said.add(runId + message).size);
}

export async function driftOf(context: Context, { isFull }: RunWindow, tracks: Tracks): Promise<Drift> {
  const findings = await findingsIn(context, tracks);
  const { length: runs } = tracks.runs;
  const tooFewRuns = runs < MIN_RUNS;
  const summary = tooFewRuns
    ? `Too few runs to judge: ${runs}, where it takes ${MIN_RUNS}.`
    : `${findings.length > 0 ? plural(findings.length, "change") : "Nothing unusual"} in ${plural(runs, "run")}.`;
  const lastEnded = tracks.runs.findLast(({ run }) => runHasEnded(run))?.run.runId ?? null;
  return {
    findings,
    runs,
    lastEnded,
    tooFewRuns,
    summary,
    leftOut: leftOutOf(tracks.runs, { isFull, ...tracks }),
  };
}
