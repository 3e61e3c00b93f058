import "server-only";
import pLimit from "p-limit";
import type { z } from "zod";
import type { Context } from "@/lib/operations/operation";
import type { Source } from "@/lib/source";
import { requireDag } from "@/lib/source";
import { compare } from "@/lib/text/compare";
import type { KnownDag } from "./known-dag";
import { knownDag, unseenPulls } from "./known-dag";
import type { readersModel, XcomReader } from "./models";
import { unlessDenied } from "./unseen";

const MAX_OTHER_DAGS = 100;
const MAX_READERS = 200;
const BUDGET_MS = 3000;

interface Written {
  dagId: string;
  taskId: string;
  key: string;
}

function readersIn({ dagId, definition }: KnownDag, pushed: Written, major: number): XcomReader[] {
  return [...definition.values()].flatMap(({ taskId, references }) => {
    const reads = references.flatMap(
      ({ dagId: ofDag = dagId, taskId: ofTask, key, via, field, line, isComputed }): XcomReader | [] => {
        // With no task named, Airflow 3 reads the caller's own XComs, and Airflow 2 those of any task.
        const named = ofTask ?? (isComputed || major === 2 ? null : taskId);
        const parts = [
          [ofDag, pushed.dagId],
          [named, pushed.taskId],
          [key, pushed.key],
        ];
        if (parts.some(([given, wanted]) => given !== null && given !== wanted)) return [];
        return {
          dagId,
          taskId,
          via,
          field,
          line,
          certainty: parts.some(([given]) => given === null) ? "possible" : "certain",
        };
      },
    );
    return reads.find(({ certainty }) => certainty === "certain") ?? reads.slice(0, 1);
  });
}

/** Those in other DAGs are looked for in each file that holds `xcom_pull` and the name of the DAG or the task. */
async function otherDags(
  source: Source,
  { dagId, taskId }: Written,
): Promise<{ dags: KnownDag[]; unseen: string[] }> {
  const deadline = performance.now() + BUDGET_MS;
  const listing =
    source.fast.dagsPulling?.([dagId, taskId], MAX_OTHER_DAGS + 1) ??
    source.dags({ current: true, limit: MAX_OTHER_DAGS + 1 }).then((dags) => dags.map((dag) => dag.dagId));
  const { value: ids = [], unseen: denied } = await unlessDenied(listing, "The DAG's code", "dag_code");
  const [dags, unseen] = [[] as KnownDag[], denied ? [denied] : []];
  let isCut = ids.length > MAX_OTHER_DAGS;
  await pLimit(4).map(ids.slice(0, MAX_OTHER_DAGS), async (other) => {
    isCut ||= performance.now() > deadline;
    if (other === dagId || performance.now() > deadline) return;
    const { value: code } = await unlessDenied(source.code({ dagId: other }));
    if (!code) unseen.push("The code of some other DAGs was not read.");
    else if (code.text.includes("xcom_pull") && [dagId, taskId].some((name) => code.text.includes(name)))
      dags.push(await knownDag(source, { dagId: other }));
  });
  if (isCut)
    unseen.push(
      `Not every other DAG was read: the limits are ${MAX_OTHER_DAGS} files and ${BUDGET_MS / 1000} seconds.`,
    );
  return { dags: dags.sort((a, b) => compare(a.dagId, b.dagId)), unseen };
}

export async function readersOf(
  { source, viewer }: Context,
  pushed: Written,
  runId?: string,
): Promise<z.output<typeof readersModel>> {
  const { dagId, taskId } = pushed;
  const [own, { major }, { everyDag }] = await Promise.all([
    knownDag(source, { dagId, runId }),
    source.about(),
    viewer.scope([]),
  ]);
  if (own.source === "missing") await requireDag(source, dagId);
  const others = await otherDags(source, pushed);
  const readers = [own, ...others.dags]
    .flatMap((dag) => readersIn(dag, pushed, major))
    .sort((a, b) => compare(a.certainty, b.certainty));
  const unseen = new Set([
    own.source === "missing"
      ? "Airflow holds no readable definition of this DAG."
      : !own.definition.has(taskId) && `The DAG's definition has no task \`${taskId}\`.`,
    ...others.unseen,
    !everyDag && "DAGs that you may not read are left out.",
    readers.length > MAX_READERS && `Only the first ${MAX_READERS} readers are listed.`,
    ...[...own.definition.keys()].map((one) => one !== taskId && unseenPulls(own, one)),
  ]);
  const notes = [...unseen].filter((note) => typeof note === "string");
  return { readers: readers.slice(0, MAX_READERS), complete: notes.length === 0, unseen: notes.slice(0, 10) };
}
