import { PullAnswerView } from "@/components/pull/pull-answer";
import { PullForms } from "@/components/pull/pull-forms";
import { PullHeader } from "@/components/pull/pull-header";
import { NoRun } from "@/components/run/no-run";
import { Empty, Notice } from "@/components/ui/notice";
import { runFlow } from "@/db/queries/run-flow";
import { findCaller } from "@/features/pull/facts";
import { parsePullQuery } from "@/features/pull/request";
import { likeliestReader } from "@/features/run/graph";
import { parseRunQuery, parseTaskQuery } from "@/features/run/request";
import { attempt } from "@/lib/errors";
import { type PageSearchParams, toSearchParams } from "@/lib/operations/input";
import { ARGUMENT_NAMES } from "@/lib/pull/call";
import { answerPull } from "./answer";

export const metadata = { title: "Pull tester" };

export default async function PullPage({ searchParams }: { searchParams: Promise<PageSearchParams> }) {
  const params = toSearchParams(await searchParams);
  const loaded = await attempt(async () => {
    const flow = await runFlow(parseRunQuery(params));
    const producer = params.get("task_ids")?.trim();
    if (producer && !params.get("task")) params.set("task", likeliestReader(flow.edges, producer));
    return [await findCaller(parseTaskQuery(params)), flow] as const;
  });
  if (!loaded.ok) return <NoRun title="The pull tester starts from a task of a run" problem={loaded.error} />;
  const [caller, flow] = loaded.value;
  const asked = ["call", ...Object.values(ARGUMENT_NAMES)].some((name) => params.has(name));
  const answer = asked ? await attempt(() => answerPull(caller, parsePullQuery(params))) : undefined;
  return (
    <>
      <PullHeader caller={caller} tasks={flow.tasks.map(({ taskId }) => taskId)} query={params.toString()} />
      <div className="grid gap-x-8 gap-y-4 p-3 md:grid-cols-[26rem_1fr] md:p-5">
        <PullForms
          key={params.toString()}
          caller={caller}
          tasks={flow.tasks}
          params={params}
          answer={answer?.ok ? answer.value : undefined}
        />
        <section aria-label="Answer" className={`max-w-3xl min-w-0 ${answer ? "max-md:order-first" : ""}`}>
          {!answer ? (
            <Empty title="What would this task get?">
              Paste a call or fill in its arguments. When the answer is None, the reason appears here.
            </Empty>
          ) : answer.ok ? (
            <PullAnswerView caller={caller} answer={answer.value} />
          ) : (
            <Notice tone="error">{answer.error.message}</Notice>
          )}
        </section>
      </div>
    </>
  );
}
