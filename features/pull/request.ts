import { z } from "zod";
import type { PullCall } from "@/lib/airflow/pull-call";
import { repeated, runIdParameter } from "@/lib/operations/input";
import { MAX_CALL_LENGTH, parsePullCall, readArguments, wholeCall } from "@/lib/pull/call";
import { readLiteral } from "@/lib/pull/literals";
import { ARGUMENT_NAMES, literalText } from "@/lib/pull/spell";
import { taskInput } from "../run/find";

const typed = z.string().trim().max(MAX_CALL_LENGTH);

export const pullQuery = taskInput.extend({
  call: z.string().optional().describe("A whole xcom_pull(…) call, in place of the arguments below"),
  task_ids: repeated(typed).describe("One id, or a list: repeated, with commas, or in brackets"),
  key: typed.optional(),
  dag_id: typed.optional(),
  run_id: runIdParameter.optional(),
  map_indexes: repeated(typed),
  include_prior_dates: typed.optional(),
  default: typed.optional(),
  airflow: z
    .string()
    .trim()
    .regex(/^[23](\.\d{1,3}){0,2}$/, "write a version of Airflow 2 or 3, such as 3.1.8.")
    .optional()
    .describe("Answer for this version, not the connected one"),
});

export type PullQuery = z.output<typeof pullQuery>;

/** In a field, a name needs no quotes. */
const nameSource = (text: string) =>
  text === "None" || typeof readLiteral(text) === "string" ? text : literalText(text);

function listSource(given: string[], itemSource: (text: string) => string): string | undefined {
  const text = given.join(",");
  const inner = /^[[(](.*)[\])]$/s.exec(text)?.[1];
  if (inner === undefined && (!text.includes(",") || text.startsWith("range(")))
    return text ? itemSource(text) : undefined;
  const items = (inner ?? text).split(",").flatMap((item) => item.trim() || []);
  return `[${items.map(itemSource).join(", ")}]`;
}

/** The call that a request pastes or spells out. */
export function callOf(query: PullQuery, ownIndex: number): PullCall {
  if (query.call !== undefined) return parsePullCall(query.call, ownIndex);
  const sources = {
    task_ids: listSource(query.task_ids, nameSource),
    key: query.key && nameSource(query.key),
    dag_id: query.dag_id && nameSource(query.dag_id),
    run_id: query.run_id && nameSource(query.run_id),
    map_indexes: listSource(query.map_indexes, (text) => text),
    include_prior_dates: query.include_prior_dates,
    default: query.default,
  };
  const given = Object.entries(sources).filter((entry): entry is [string, string] => !!entry[1]);
  return wholeCall(readArguments(given, ownIndex));
}

/** The text of each field that `callOf` reads back as this call. */
export function fieldsOf(call: PullCall): Record<string, string> {
  const fields = Object.entries(ARGUMENT_NAMES).map(([property, name]) => {
    const value = call[property as keyof typeof ARGUMENT_NAMES];
    if (value === undefined) return [name, ""];
    const isBare =
      typeof value === "string" && (property === "fallback" || /^(?!None$)[\p{L}\p{N}_.:+-]+$/u.test(value));
    return [name, isBare ? value : literalText(value)];
  });
  return Object.fromEntries(fields);
}
