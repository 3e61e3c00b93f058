import { inGroups } from "@/lib/groups";
import type { Source } from "@/lib/source";
import { compare } from "@/lib/text/compare";
import type { RunValues } from "../read";
import { xcomName } from "../read";
import type { Track, Tracks } from "../tracks";
import { WINDOW } from "./levels";
import type { FieldChange, SeriesOf } from "./series";
import { spanOf } from "./series";
import { unusualSpells } from "./states";
import { forRuns } from "./words";

/** An XCom is usual if this share of the runs before had it, in which case the tasks' states are worth asking for. */
const USUAL_SHARE = 0.6;
const MAX_RUNS_ASKED = 50;
const MAX_TASKS = 5000;

/** Tasks that succeeded without their usual XCom. */
export async function missingXcoms(
  source: Source,
  { runs, all }: Tracks,
  seriesOf: SeriesOf,
): Promise<FieldChange[]> {
  const roots = all.filter(({ parent, taskId }) => !parent && taskId !== null);
  const has = (track: Track, run: number) => runs[run]?.pushed.has(xcomName(track)) ?? false;
  const gaps = roots.flatMap((track) => {
    let count = 0;
    const lacking = runs.flatMap(({ isCut }, run) => {
      if (has(track, run)) count++;
      return has(track, run) || isCut
        ? []
        : { run, isUsual: count >= WINDOW && count >= USUAL_SHARE * Math.min(run, 3 * count) };
    });
    return lacking.some(({ isUsual }) => isUsual) ? { track, lacking: lacking.map(({ run }) => run) } : [];
  });
  // The start of a long gap matters more than the rest of it.
  const ranked = gaps.flatMap(({ lacking }) =>
    lacking.map((run, at) => ({ run, isStart: lacking[at - 1] !== run - 1 })),
  );
  const asked = [
    ...new Set(ranked.sort((a, b) => compare(b.isStart, a.isStart) || b.run - a.run).map(({ run }) => run)),
  ].slice(0, MAX_RUNS_ASKED);
  const succeeded = new Map<number, Set<string>>();
  for (const group of inGroups(asked, 4)) {
    const read = group.map(async (run) => {
      const tasks = await source.tasks((runs[run] as RunValues).run, { limit: MAX_TASKS });
      const others = new Set(tasks.filter(({ state }) => state !== "success").map(({ taskId }) => taskId));
      succeeded.set(run, new Set(tasks.map(({ taskId }) => taskId).filter((taskId) => !others.has(taskId))));
    });
    await Promise.all(read);
  }
  return gaps.flatMap(({ track }) => {
    const series = seriesOf((run) =>
      has(track, run) ? "there" : succeeded.get(run)?.has(track.taskId ?? "") ? "absent" : undefined,
    );
    return unusualSpells(series.items, series.calendar)
      .filter(({ state }) => state === "absent")
      .map(
        (spell): FieldChange => ({
          kind: "missing",
          track,
          runs: spanOf(series, spell),
          words: (when) =>
            `was not there on ${when}${forRuns(spell.end - spell.at)}, although the task succeeded; the runs before had it`,
        }),
      );
  });
}
