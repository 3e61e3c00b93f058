import { setImmediate } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { readSerializedDag } from "@/db/definitions/document";
import { MEGABYTE } from "@/db/dialects/dialect";
import { serializedDag } from "@/db/queries/serialized-dag";
import { read, readSlowly } from "@/db/read";
import { runConf } from "@/db/runs/conf";
import { type ValueGroup, valueGroups, valuesIn } from "@/db/runs/value-groups";
import type { RunRef } from "@/lib/airflow/xcom";
import { learnSecrets } from "@/lib/decoding/summary";
import { AppError, isAppError } from "@/lib/errors";
import { KnownSecrets } from "@/lib/secrets/known";
import { Masker } from "@/lib/secrets/masker";
import { maskValue } from "@/lib/secrets/tree";
import { type Config, getConfig } from "@/lib/settings";
import { singleton } from "@/lib/singleton";
import { OPERATOR, withViewer } from "@/lib/viewer";
import { paramDefaults } from "../trigger/form";

const BATCH = { groups: 100, bytes: 2 * MEGABYTE };
const MAX_KEPT_BYTES = 128 * MEGABYTE;
const KEPT_MS = 5 * 60_000;
const TURN_MS = 10;

/** What has been learnt of a run. It only grows, so a secret stays hidden when its XCom is pushed again. */
const newLesson = (config: Config) => ({
  config,
  known: new KnownSecrets(),
  /** The state in which each group of values was read. */
  read: new Set<string>(),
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

function* inBatches(groups: ValueGroup[]): Generator<ValueGroup[]> {
  let batch: ValueGroup[] = [];
  let bytes = 0;
  for (const group of groups) {
    bytes += group.storedBytes;
    if (batch.push(group) < BATCH.groups && bytes < BATCH.bytes) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

/** A conf that is too large, or a damaged definition, is reported where it is shown. */
function unlessUnreadable(error: unknown): void {
  if (!isAppError(error) || !["bad_conf", "bad_serialized_dag"].includes(error.code)) throw error;
}

async function learnInputs(run: RunRef, learner: Masker): Promise<void> {
  const conf = runConf(run).then((bytes) => learnSecrets(bytes, "", learner));
  const params = serializedDag(run.dagId).then(
    (dag) => dag && maskValue(paramDefaults(readSerializedDag(dag)), learner),
  );
  await Promise.all([conf.catch(unlessUnreadable), params.catch(unlessUnreadable)]);
}

async function learn(run: RunRef, { config, known, read: done }: Lesson): Promise<void> {
  const learner = new Masker(config.sensitiveNames, { learn: known.add });
  if (!done.has("inputs")) await learnInputs(run, learner);
  done.add("inputs");
  const groups = await read((db) => valueGroups(db, run));
  for (const batch of inBatches(groups.filter((group) => !done.has(JSON.stringify(group))))) {
    let turnEnds = 0;
    for (const { key, bytes } of await readSlowly((db) => valuesIn(db, run, batch))) {
      if (known.size > MAX_KEPT_BYTES) {
        const message =
          "This run's XComs hold over a million secrets, too many to look for. Reveal to read on.";
        throw new AppError("cannot_mask", message, 422);
      }
      learnSecrets(bytes, key, learner);
      if (performance.now() < turnEnds) continue;
      await setImmediate();
      turnEnds = performance.now() + TURN_MS;
    }
    for (const group of batch) done.add(JSON.stringify(group));
  }
}

/**
 * A masker that knows the secrets in a run's XComs, conf and parameters, for text in which they stand without a name.
 * It reads them with the server's rights, so that having fewer never unmasks. The caller has checked that the
 * viewer may see the run.
 */
export async function runMasker(run: RunRef): Promise<Masker> {
  const config = getConfig();
  const name = JSON.stringify([run.dagId, run.runId]);
  const kept = lessons.get(name)?.lesson;
  const lesson = kept?.config === config ? kept : newLesson(config);
  lessons.set(name, { lesson });
  await lesson.inTurn(() => withViewer(OPERATOR, () => learn(run, lesson)));
  // A new entry, so that it is weighed again.
  lessons.set(name, { lesson });
  return new Masker(config.sensitiveNames, { known: lesson.known });
}
