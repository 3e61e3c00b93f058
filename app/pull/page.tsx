import { PullAnswerView } from "@/components/pull/pull-answer";
import { PullForms } from "@/components/pull/pull-forms";
import { PullHeader } from "@/components/pull/pull-header";
import { NoRun } from "@/components/run/no-run";
import { Empty, Notice } from "@/components/ui/notice";
import { ask } from "@/features/api/server";
import { pullCaller, testPull } from "@/features/pull/operations";
import { ARGUMENT_NAMES } from "@/lib/pull/spell";
import type { PageSearchParams } from "@/lib/url";
import { toSearchParams } from "@/lib/url";

export const metadata = { title: "Pull tester" };

export default async function PullPage({ searchParams }: { searchParams: Promise<PageSearchParams> }) {
  const params = toSearchParams(await searchParams);
  const loaded = await ask(pullCaller, params);
  if (!loaded.ok) return <NoRun title="The pull tester starts from a task of a run" problem={loaded.error} />;
  const { caller, flow } = loaded.value;
  params.set("task", caller.taskId);
  const asked = ["call", ...Object.values(ARGUMENT_NAMES)].some((name) => params.has(name));
  const answer = asked ? await ask(testPull, params) : undefined;
  return (
    <>
      <PullHeader caller={caller} tasks={flow.tasks.map(({ taskId }) => taskId)} />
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
