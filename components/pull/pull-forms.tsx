import Form from "next/form";
import type { Caller } from "@/features/pull/answer";
import type { PullAnswer } from "@/features/pull/models";
import { fieldsOf } from "@/features/pull/request";
import type { TaskSummary } from "@/lib/airflow/models";
import { RETURN_KEY } from "@/lib/airflow/xcom";
import { addressParams } from "@/lib/links";
import { Button } from "../ui/button";

const HINTS = {
  task_ids: "one id, or a, b",
  key: RETURN_KEY,
  dag_id: "this DAG",
  run_id: "this run (Airflow 3)",
  map_indexes: "one index, or 0, 2",
  default: "None",
};

interface PullFormsProps {
  caller: Caller;
  tasks: TaskSummary[];
  params: URLSearchParams;
  /** Fills both forms, so that each shows what the other sent. */
  answer?: PullAnswer;
}

export function PullForms({ caller, tasks, params, answer }: PullFormsProps) {
  const fields = answer && fieldsOf(answer.arguments);
  const typed = (name: string) => fields?.[name] ?? params.getAll(name).join(", ");
  const hidden = Object.entries(addressParams(caller)).map(
    ([name, value]) => value !== null && <input key={name} type="hidden" name={name} value={value} />,
  );
  const choices = {
    task_ids: tasks.map(({ taskId }) => taskId),
    key: [...new Set(tasks.flatMap(({ keys }) => keys.map(({ key }) => key)))],
  };
  const row = "grid grid-cols-[9.5rem_1fr] items-center gap-2 font-mono text-xs";
  return (
    <div className="flex min-w-0 flex-col gap-5">
      <Form action="/pull" prefetch={false} aria-label="Paste a call" className="flex flex-col gap-2">
        {hidden}
        <input type="hidden" name="airflow" value={params.get("airflow") ?? ""} />
        <label htmlFor="call" className="font-medium">
          Paste a call, in Python or Jinja
        </label>
        <textarea
          id="call"
          name="call"
          required
          rows={4}
          spellCheck={false}
          placeholder={`ti.xcom_pull(task_ids="${tasks[0]?.taskId}")`}
          defaultValue={params.get("call") ?? answer?.call}
          className="field py-1.5 font-mono text-xs"
        />
        <Button type="submit" variant="primary" className="self-start">
          Test this call
        </Button>
      </Form>
      <Form
        action="/pull"
        prefetch={false}
        aria-label="Arguments"
        className="flex flex-col gap-1.5 border-t pt-4"
      >
        {hidden}
        <h2 className="font-medium">Or fill in its arguments</h2>
        {Object.entries(HINTS).map(([name, hint]) => (
          <label key={name} className={row}>
            {name}
            <input
              name={name}
              list={name in choices ? `${name}-choices` : undefined}
              autoComplete="off"
              autoCapitalize="off"
              spellCheck={false}
              placeholder={hint}
              defaultValue={typed(name)}
              className="field min-w-0"
            />
          </label>
        ))}
        <label className={`${row} min-h-7`}>
          include_prior_dates
          <input
            type="checkbox"
            name="include_prior_dates"
            value="True"
            defaultChecked={typed("include_prior_dates") === "True"}
            className="size-4 accent-accent"
          />
        </label>
        <label className={row}>
          <span className="font-sans">Airflow version</span>
          <input
            name="airflow"
            autoComplete="off"
            placeholder="the connected one"
            defaultValue={typed("airflow")}
            className="field min-w-0"
          />
        </label>
        <Button type="submit" className="self-start">
          Test these arguments
        </Button>
      </Form>
      {Object.entries(choices).map(([name, values]) => (
        <datalist key={name} id={`${name}-choices`}>
          {values.map((value) => (
            <option key={value} value={value} />
          ))}
        </datalist>
      ))}
    </div>
  );
}
