import { eq, sql } from "drizzle-orm";
import type { RunWithTasks } from "@/lib/airflow/run";
import type { RunRef } from "@/lib/airflow/xcom";
import { allOf, flag, integer, nullable, num, text, time } from "../fields";
import { readDag } from "../read";
import { isRun, noSuchRun, TASK_STATE, triesOfRun } from "../runs/facts";
import { dag, dagRun } from "../schema/airflow";
import { tries } from "../schema/relations";
import { inOrder } from "../xcoms/conditions";

const MAX_TASKS = 5000;

export function runWithTasks(ref: RunRef): Promise<RunWithTasks> {
  return readDag(ref.dagId, async (db) => {
    const counts = db.layout.xcomSources.map(
      (source) =>
        sql`(select count(*) from ${inOrder(db, ...source.tables)} where ${allOf(source.inRun, source.joined)})`,
    );
    const [run] = await db.select(
      {
        state: text(dagRun.state),
        logicalDate: nullable(time(db.layout.run.logicalDate)),
        runAfter: time(db.layout.run.runAfter),
        startDate: nullable(time(dagRun.startDate)),
        endDate: nullable(time(dagRun.endDate)),
        dagIsPaused: flag(sql`(select ${dag.isPaused} from ${dag} where ${eq(dag.dagId, dagRun.dagId)})`),
        xcomCount: num(sql.join(counts, sql` + `)),
      },
      sql`from ${dagRun} where ${isRun(ref)}`,
    );
    if (!run) throw noSuchRun(ref);
    const tasks = await db.select(
      TASK_STATE,
      sql`${triesOfRun(db, ref)}
        order by ${tries.startDate} is null, ${tries.startDate}, ${tries.taskId}, ${tries.iteration}, ${tries.mapIndex}
        limit ${integer(MAX_TASKS + 1)}`,
    );
    const { dagId, runId } = ref;
    return { dagId, runId, ...run, tasks: tasks.slice(0, MAX_TASKS), tasksCut: tasks.length > MAX_TASKS };
  });
}
