import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import type { RunRef } from "@/lib/airflow/xcom";
import { learnSecrets } from "@/lib/decoding/summary";
import { AppError, isAppError } from "@/lib/errors";
import type { Context } from "@/lib/operations/operation";
import { KnownSecrets } from "@/lib/secrets/known";
import { Masker } from "@/lib/secrets/masker";
import { maskXcom } from "@/lib/secrets/tree";
import type { Settings } from "@/lib/settings";
import { singleton } from "@/lib/singleton";
import type { Source } from "@/lib/source";
import { pause } from "@/lib/work/pause";

const MAX_KEPT_BYTES = 128 * 2 ** 20;
const KEPT_MS = 5 * 60_000;

/** What has been learnt of a run. It only grows, so a secret stays hidden when its XCom is pushed again. */
const newLesson = (settings: Settings) => ({
  settings,
  known: new KnownSecrets(),
  seen: new Set<string>(),
  inTurn: pLimit(1),
});
type Lesson = ReturnType<typeof newLesson>;

const lessons = singleton(
  "secrets of runs",
  () =>
    new LRUCache<string, { lesson: Lesson }>({
      maxSize: MAX_KEPT_BYTES,
      sizeCalculation: ({ lesson }) => Math.min(lesson.known.size, MAX_KEPT_BYTES),
      ttl: KEPT_MS,
      ttlAutopurge: true,
    }),
);

/** A conf that is too large, or a damaged definition, is reported where it is shown. */
function unlessUnreadable(error: unknown): void {
  if (!isAppError(error) || !["bad_conf", "bad_serialized_dag"].includes(error.code)) throw error;
}

async function learnInputs(source: Source, run: RunRef, learner: Masker): Promise<void> {
  const conf = source.conf(run).then((bytes) => learnSecrets(bytes, "", learner));
  const params = source.params(run.dagId).then((params) => {
    for (const { name, value } of params) maskXcom(value, name, learner);
  });
  await Promise.all([conf.catch(unlessUnreadable), params.catch(unlessUnreadable)]);
}

async function learn(
  source: Source,
  run: RunRef,
  { settings, known, seen }: Lesson,
  signal: AbortSignal,
): Promise<void> {
  const learner = new Masker(settings.sensitiveNames, { learn: known.add });
  if (!seen.has("inputs")) await learnInputs(source, run, learner);
  seen.add("inputs");
  for await (const { key, bytes, standsForOthers } of source.unseenValues(run, seen)) {
    if (known.size > MAX_KEPT_BYTES) {
      const message =
        "This run's XComs hold over a million secrets, too many to look for. Reveal to read on.";
      throw new AppError("cannot_mask", message, 422);
    }
    const before = learner.found;
    learnSecrets(bytes, key, learner);
    if (standsForOthers && learner.found > before) {
      const message =
        "This run's mapped XComs hold secrets, and are too many to read through the API. Reveal to read on, or use --database-url.";
      throw new AppError("cannot_mask", message, 422);
    }
    await pause(signal);
  }
}

/**
 * A masker that knows the secrets in a run's XComs, conf and parameters, for text in which they stand without a name.
 * It reads them with the server's rights if it has any, so that having fewer never unmasks. The caller has checked that the
 * viewer may see the run.
 */
export async function runMasker({ source, settings, signal }: Context, run: RunRef): Promise<Masker> {
  const name = JSON.stringify([source.unrestricted().rights, run.dagId, run.runId]);
  const kept = lessons.get(name)?.lesson;
  const lesson = kept?.settings === settings ? kept : newLesson(settings);
  lessons.set(name, { lesson });
  await lesson.inTurn(() => learn(source.unrestricted(), run, lesson, signal));
  // A new entry, so that it is weighed again.
  lessons.set(name, { lesson });
  return new Masker(settings.sensitiveNames, { known: lesson.known });
}
