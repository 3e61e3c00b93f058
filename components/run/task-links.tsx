import { ChartLine, CircleHelp, Workflow } from "lucide-react";
import Link from "next/link";
import type { XcomRow } from "@/lib/airflow/models";
import { dagHref, pullOfHref, runHref } from "@/lib/links";
import { buttonClass } from "../ui/button";
import { TaskAirflowLinks } from "./airflow-links";

/** From an XCom to the task that pushed it. */
export function TaskLinks({ row }: { row: XcomRow }) {
  return (
    <nav aria-label="This task" className="flex flex-wrap px-1 text-xs">
      <Link prefetch={false} href={runHref(row)} className={buttonClass("quiet")}>
        <Workflow size={13} /> Run page
      </Link>
      <Link prefetch={false} href={dagHref(row.dagId)} className={buttonClass("quiet")}>
        <ChartLine size={13} /> What changed
      </Link>
      <Link prefetch={false} href={pullOfHref(row)} className={buttonClass("quiet")}>
        <CircleHelp size={13} /> Test a pull
      </Link>
      <TaskAirflowLinks task={row} />
    </nav>
  );
}
