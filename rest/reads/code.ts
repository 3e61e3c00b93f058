import { z } from "zod";
import type { DagCode } from "@/lib/airflow/definition";
import { AppError } from "@/lib/errors";
import type { DagOrRun } from "@/lib/source";
import { type Calls, entry, orNull } from "./calls";
import { readRun } from "./runs";

const NEEDS = "Reading a DAG's file needs read on DAG Code, and on every DAG that the file defines.";
const WITHHELD = "REDACTED - you do not have read permission";

export async function codeOf(calls: Calls, { dagId, runId }: DagOrRun): Promise<DagCode | undefined> {
  if (!(await calls.mayRead("dags", dagId))) return undefined;
  const hasVersions = await calls.since("3");
  const version =
    hasVersions && runId !== undefined ? (await readRun(calls, { dagId, runId }))?.version : undefined;
  const name = hasVersions
    ? dagId
    : (await calls.get(entry({ file_token: z.string() }), { path: ["dags", dagId] }))?.file_token;
  const request = { path: ["dagSources", name ?? ""], query: { version_number: version }, needs: NEEDS };
  const text = name && (await calls.get(entry({ content: orNull(z.string()) }), request))?.content;
  if (text?.startsWith(WITHHELD))
    throw new AppError("forbidden", `Airflow does not show you this code. ${NEEDS}`, 403);
  return text ? { text, version: version?.toString() } : undefined;
}
