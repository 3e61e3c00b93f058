import { ExampleCard } from "@/components/trigger/example-card";
import { Notice } from "@/components/ui/notice";
import { requestContext } from "@/features/api/server";
import { readExamples } from "@/features/trigger/examples";
import { attempt } from "@/lib/errors";
import { controlProblem } from "@/lib/operations/operation";

export const metadata = { title: "Examples" };
export const dynamic = "force-dynamic";

export default async function ExamplesPage() {
  const examples = await readExamples();
  const context = requestContext();
  const ids = examples.map(({ dagId }) => dagId);
  const known = await attempt(() => context.source.dags({ ids, current: true, limit: ids.length }));
  const dags = new Map(known.ok ? known.value.map((dag) => [dag.dagId, dag]) : []);
  const problem = controlProblem(context);
  const everyDag = known.ok && (await context.viewer.scope([])).everyDag;
  const absent = examples.length - dags.size;
  return (
    <div className="mx-auto flex w-full max-w-4xl flex-col gap-3 p-4 sm:p-8">
      <header>
        <h1 className="text-lg font-semibold">Examples</h1>
        <p className="mt-1 text-muted">
          Small DAGs that each show one thing about XComs. Trigger one and watch its values arrive.
          {context.settings.demo && " In the demo, a built-in runner computes what this Python would."}
        </p>
      </header>
      {!known.ok && <Notice tone="error">{known.error.message}</Notice>}
      {known.ok && absent > 0 && !everyDag && (
        <Notice>Examples without buttons are not among the DAGs that Airflow lets you read.</Notice>
      )}
      {everyDag && absent > 0 && (
        <Notice tone="warning">
          {dags.size === 0 ? "The examples are" : `${absent} of the examples ${absent === 1 ? "is" : "are"}`}{" "}
          not in this Airflow. Run <code className="font-semibold">xcom-browser examples DIR</code>, where DIR
          is its DAGs folder, such as <code>~/airflow/dags</code>. Airflow lists them within five minutes by
          default.
        </Notice>
      )}
      {problem && <Notice>{problem.message}</Notice>}
      {examples.map((example) => (
        <ExampleCard
          key={example.dagId}
          example={example}
          dag={dags.get(example.dagId)}
          canTrigger={!problem}
        />
      ))}
    </div>
  );
}
