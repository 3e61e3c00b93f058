import type { Run } from "@/lib/airflow/models";
import { canonical } from "@/lib/diff/canonical";
import type { Context } from "@/lib/operations/operation";
import { isMapping } from "@/lib/values/tree";
import { earliestFirst } from "../history/lines";
import { findingsIn } from "./drift/findings";
import { kindOfValue } from "./drift/shapes";
import { differsNearlyAlways } from "./drift/statistics";
import type { DriftFinding, Usual } from "./models";
import { readRuns, runsOfDag, xcomName } from "./read";
import type { Track, Tracks } from "./tracks";
import { tracksOf } from "./tracks";

const MIN_STEPS = 3;

function isRoutine({ cells }: Track): boolean {
  const texts = cells.flatMap((cell) => (cell === undefined ? [] : canonical(cell))).slice(-30);
  return texts.length > MIN_STEPS && differsNearlyAlways(texts);
}

const isLeaf = (track: Track) => !track.isSample && !track.cells.some(isMapping);

/** Whether a finding holds in the run at that place. */
function holdsAt({ runs }: Tracks, finding: DriftFinding, at: number): boolean {
  const [first = 0, last = 0] = [finding.runId, finding.lastRunId].map((id) =>
    runs.findIndex(({ run }) => run.runId === id),
  );
  return first <= at && at <= last;
}

/** A run, some before it, and another that it is compared with. */
async function tracksAround(context: Context, run: Run, other: Run, count: number): Promise<Tracks> {
  const latest = earliestFirst(other, run) > 0 ? other : run;
  const earlier = await runsOfDag(context.source, run.dagId, count, latest);
  const wanted = new Map([latest, run, other, ...earlier].map((one) => [one.runId, one]));
  const { runs } = await readRuns(context, [...wanted.values()]);
  return tracksOf(runs.toSorted((a, b) => earliestFirst(b.run, a.run)));
}

export async function usualBetween(context: Context, run: Run, base: Run, count: number): Promise<Usual> {
  const tracks = await tracksAround(context, run, base, count);
  const findings = await findingsIn(context, tracks);
  const places = [run, base].map(({ runId }) => tracks.runs.findIndex((one) => one.run.runId === runId));
  const unusual = findings.filter((finding) => {
    const [without, ...more] = places.filter((place) => !holdsAt(tracks, finding, place));
    // A run that lacks the XCom does not show that a change is over.
    return more.length === 0 && tracks.runs[without ?? -1]?.pushed.has(xcomName(finding));
  });
  const routine = new Map<string, Usual["routine"][number]>();
  for (const track of tracks.all.filter((one) => one.taskId !== null && isLeaf(one))) {
    const [now, then] = places.map((place) => track.cells[place]);
    if (now !== undefined && then !== undefined ? canonical(now) === canonical(then) : now === then) continue;
    const isFound = unusual.some(
      (finding) => xcomName(finding) === xcomName(track) && `${finding.path}/`.startsWith(`${track.path}/`),
    );
    const own = routine.get(xcomName(track)) ?? {
      taskId: track.taskId ?? "",
      key: track.key,
      paths: [],
      isAll: !tracks.hasLeftOutFields,
    };
    routine.set(xcomName(track), own);
    const sameKind = now !== undefined && then !== undefined && kindOfValue(now) === kindOfValue(then);
    if (sameKind && !isFound && isRoutine(track)) own.paths.push(track.path);
    else own.isAll = false;
  }
  return { unusual, routine: [...routine.values()].filter(({ paths }) => paths.length > 0) };
}
