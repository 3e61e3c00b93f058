import Link from "next/link";
import type { ReactNode } from "react";
import type { TaskDetail, TaskInput } from "@/features/run/models";
import type { TaskState } from "@/lib/airflow/models";
import { taskLabel } from "@/lib/airflow/run";
import type { RunRef } from "@/lib/airflow/xcom";
import { pullHref, runGridHref } from "@/lib/links";
import { callText } from "@/lib/pull/spell";
import { Sentence } from "../ui/sentence";
import { CopyInputs } from "../xcom/copy-inputs";
import { useHidesXcoms, XCOMS_HIDDEN } from "../xcom/scope";
import { XcomLink } from "../xcom/xcom-link";
import { Fields } from "./fields";

interface TaskValuesProps {
  task: RunRef & TaskState;
  detail: TaskDetail;
  onSelect(taskId: string): void;
}

const VIA = {
  argument: "an argument in",
  template: "a template in",
  expand: "expanded by",
  code: "a pull in",
};

function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section aria-label={title} className="flex flex-col gap-1">
      <h3 className="font-medium">{title}</h3>
      {children}
    </section>
  );
}

const Note = ({ children }: { children: ReactNode }) => <p className="text-xs text-muted">{children}</p>;

function AllInGrid({
  task,
  taskId,
  ...filter
}: {
  task: RunRef;
  taskId: string;
  map?: number;
  xcomKey?: string | null;
}) {
  const href = runGridHref(task, { task: taskId, map: filter.map, key: filter.xcomKey });
  return (
    <Link prefetch={false} href={href} className="link self-start px-1 text-xs">
      See all of them in the grid
    </Link>
  );
}

function Input({ task, input, onSelect }: Omit<TaskValuesProps, "detail"> & { input: TaskInput }) {
  const { taskId, key, via, field, rows, more, elsewhere, call, received } = input;
  const hidesXcoms = useHidesXcoms(task.dagId);
  return (
    <li className="flex flex-col">
      <p className="text-xs leading-6 text-muted wrap-anywhere">
        <span className="font-mono text-ink">{key ?? "Some key"}</span> from{" "}
        {taskId && !elsewhere ? (
          <button type="button" onClick={() => onSelect(taskId)} className="link font-mono">
            {taskId}
          </button>
        ) : (
          `${taskId ?? (input.isComputed ? "a task that is worked out as it runs" : "a task that is not named")}${elsewhere ? " in another DAG or run" : ""}`
        )}
        ,{" "}
        {field === "expand"
          ? "expanded over"
          : `${VIA[via]} ${field}${input.line ? `(), line ${input.line}` : ""}`}
        . {rows?.length === 0 && !hidesXcoms && <span className="text-warn">No such XCom. </span>}
        <Link prefetch={false} href={pullHref(task, { call: call && callText(call) })} className="link">
          {rows?.length === 0 ? "Why?" : "Test this pull"}
        </Link>
      </p>
      {received && (
        <Link
          prefetch={false}
          href={runGridHref(received.row, { xcom: received.row.id, path: received.path })}
          className="flex gap-2 rounded bg-accent-soft px-1 text-xs leading-6 hover:underline"
        >
          <span className="shrink-0">This instance received</span>
          <span className="truncate font-mono">{received.preview}</span>
        </Link>
      )}
      {via === "expand" && !received && task.mapIndex >= 0 && !!rows?.length && (
        <Note>Which item this instance received is not known here. Its rendered fields may show it.</Note>
      )}
      {rows?.map((row) => (
        <XcomLink key={row.id} row={row} label={taskLabel({ ...row, taskId: "" }).trim()} />
      ))}
      {more && taskId && <AllInGrid task={task} taskId={taskId} xcomKey={key} />}
    </li>
  );
}

export function TaskValues({ task, detail, onSelect }: TaskValuesProps) {
  const { inputs, outputs, rendered } = detail;
  const hidesXcoms = useHidesXcoms(task.dagId);
  return (
    <div className="flex flex-col gap-4 overflow-auto p-3">
      <Part title="Inputs">
        <Note>
          {inputs.length > 0
            ? "Read from the DAG's definition and code. The values are those stored now."
            : "None are known."}{" "}
          {detail.unseen && <Sentence text={detail.unseen} />}
          {detail.inputsIncomplete && " Airflow cut a long field short, so some may be missing."}
        </Note>
        <ul className="flex flex-col gap-1 empty:hidden">
          {inputs.map((input) => (
            <Input
              key={JSON.stringify({ ...input, rows: null })}
              task={task}
              input={input}
              onSelect={onSelect}
            />
          ))}
        </ul>
        {!hidesXcoms && (
          <div className="-ml-2 flex flex-wrap text-xs">
            <CopyInputs task={task} />
          </div>
        )}
      </Part>
      <Part title="Outputs">
        {outputs.length === 0 && <Note>{hidesXcoms ? XCOMS_HIDDEN : "No XComs."}</Note>}
        <div>
          {outputs.map((row) => (
            <XcomLink key={row.id} row={row} label={row.key} />
          ))}
        </div>
        {detail.moreOutputs && <AllInGrid task={task} taskId={task.taskId} map={task.mapIndex} />}
      </Part>
      <Part title="Rendered fields">
        {rendered?.length ? (
          <Fields fields={rendered} />
        ) : (
          <Note>
            {rendered
              ? "This operator has no templated fields."
              : "None are stored. Airflow writes them when a task starts, and by default keeps only the last 30 of each task."}
          </Note>
        )}
      </Part>
    </div>
  );
}
