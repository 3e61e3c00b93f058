import { eq, type SQL, sql } from "drizzle-orm";
import { AppError } from "@/lib/errors";
import type { RunWithTasks } from "@/lib/run";
import type { RunRef } from "@/lib/xcom";
import { allOf, flag, integer, nullable, num, text, time } from "../fields";
import { read } from "../read";
import { dag, dagRun } from "../schema/airflow";
import { tries } from "../schema/relations";
import { inOrder } from "../xcoms/conditions";

const MAX_TASKS = 5000;

export const TASK_STATE = {
  taskId: text(tries.taskId),
  mapIndex: num(tries.mapIndex),
  state: nullable(text(tries.state)),
  tryNumber: num(tries.tryNumber),
  operator: nullable(text(tries.operator)),
  startDate: nullable(time(tries.startDate)),
  endDate: nullable(time(tries.endDate)),
  attemptId: nullable(text(tries.attemptId)),
  iteration: nullable(num(tries.iteration)),
};

export const isRun = ({ dagId, runId }: RunRef): SQL =>
  allOf(eq(dagRun.dagId, dagId), eq(dagRun.runId, runId));

export function noSuchRun({ dagId, runId }: RunRef): AppError {
  const message = `The database has no run ${runId} of ${dagId}. If it was just triggered, check that --airflow-url and --database-url name the same Airflow.`;
  return new AppError("no_such_run", message, 404);
}

export function runWithTasks(ref: RunRef): Promise<RunWithTasks> {
  return read(async (db) => {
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
      sql`from ${db.layout.currentTries} where ${allOf(eq(tries.dagId, ref.dagId), eq(tries.runId, ref.runId))}
        order by ${tries.startDate} is null, ${tries.startDate}, ${tries.taskId}, ${tries.iteration}, ${tries.mapIndex}
        limit ${integer(MAX_TASKS + 1)}`,
    );
    const { dagId, runId } = ref;
    return { dagId, runId, ...run, tasks: tasks.slice(0, MAX_TASKS), tasksCut: tasks.length > MAX_TASKS };
  });
}
