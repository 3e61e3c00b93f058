/** The tools of the MCP server: operations with fewer parameters, and their answers cut to what an agent needs. */

import { z } from "zod";
import { evidenceLines } from "@/features/failure/markdown";
import { runFailure } from "@/features/failure/operations";
import { dagDrift, dagFields, dagTable } from "@/features/fields/operations";
import { listXcoms } from "@/features/grid/operations";
import type { LogPage } from "@/features/logs/models";
import { readLog } from "@/features/logs/operations";
import { plainLine, reaches } from "@/features/logs/text";
import { testPull } from "@/features/pull/operations";
import { listRuns } from "@/features/run/operations";
import { findXcom, xcomJson } from "@/features/value/operations";
import type { XcomRow } from "@/lib/airflow/models";
import type { LogLine } from "@/lib/logs/models";
import { parseQuery, refuseUnknown, wholeNumber } from "@/lib/operations/input";
import { clip } from "@/lib/text/text";
import type { ParamChanges } from "@/lib/url";
import { toSearchParams } from "@/lib/url";
import type { Chunks } from "@/lib/values/stream";
import { collect, take } from "@/lib/values/stream";
import type { Ask } from "./connection";

const MAX_ANSWER_LENGTH = 20_000;
const VALUE_WINDOW = 8000;
const LOG_LINES = 60;
const LOG_LINE_LENGTH = 300;
/** A traceback is one record. */
const ERROR_LENGTH = 3000;

interface Tool {
  description: string;
  /** No other parameter is passed on, so none can reveal. */
  input: z.ZodObject;
  run(ask: Ask, params: ParamChanges): Promise<object | string>;
}

const limit = wholeNumber(1, 40).default(20);
const withCursor = (next: string | null) => next && `There is more. Call again with cursor ${next}`;
const place = ({ dagId, runId, taskId, mapIndex, key }: XcomRow) => ({
  dag: dagId,
  run: runId,
  task: taskId,
  map: mapIndex < 0 ? null : mapIndex,
  key,
});

function logText(
  { lines: all, size, missing, try: tryNumber, ...page }: LogPage,
  isForward: boolean,
): string {
  if (missing) return missing.message;
  const lines = isForward ? all.slice(0, LOG_LINES) : all.slice(-LOG_LINES);
  const [start, end] = isForward
    ? [page.start, all[LOG_LINES]?.offset ?? page.end]
    : [lines.length < all.length ? (lines[0]?.offset ?? 0) : page.start, page.end];
  const cut = (line: LogLine) => {
    const text = plainLine(line);
    return text.length > ERROR_LENGTH && reaches(line, "error")
      ? `…${text.slice(-ERROR_LENGTH)}`
      : clip(text, reaches(line, "error") ? ERROR_LENGTH : LOG_LINE_LENGTH);
  };
  const ways = [
    start > 0 && `For earlier lines, pass before=${start}.`,
    end < size && `For later ones, pass after=${end}.`,
  ];
  return [[`Try ${tryNumber}.`, ...ways].filter(Boolean).join(" "), ...lines.map(cut)].join("\n");
}

export const TOOLS: Record<string, Tool> = {
  list_runs: {
    description: "Lists DAG runs with their states, newest first. Use it to find DAG and run ids.",
    input: listRuns.input.extend({ limit }),
    async run(ask, params) {
      const { rows, next } = await ask(listRuns, { limit: 20, ...params });
      return {
        more: withCursor(next),
        runs: rows.map(({ dagId, runId, state, runAfter }) => ({
          dag: dagId,
          run: runId,
          state,
          due: runAfter,
        })),
      };
    },
  },
  list_xcoms: {
    description:
      "Lists XComs with one-line previews, newest run first. q searches inside values, and where takes conditions such as rows < 100.",
    input: listXcoms.input
      .pick({
        dag: true,
        run: true,
        task: true,
        key: true,
        dag_has: true,
        map: true,
        q: true,
        where: true,
        cursor: true,
      })
      .extend({ limit }),
    async run(ask, params) {
      const { rows, next, slip, unsearched, unlisted } = await ask(listXcoms, { limit: 20, ...params });
      const xcoms = rows.map((row) => ({
        ...place(row),
        type: row.type,
        preview: row.preview,
        match: row.match && Object.values(row.match).join(""),
        asText: row.asText,
      }));
      return {
        more: withCursor(next),
        slip,
        tooLargeToSearch: unsearched?.slice(0, 10).map(place),
        unlisted,
        xcoms,
      };
    },
  },
  get_value: {
    description:
      "Gives one XCom's value, or a part of it, as exact JSON. Without run, that of the last run that has it.",
    input: findXcom.input.extend({
      path: xcomJson.input.shape.path,
      offset: wholeNumber(0).optional().describe("Where to go on in a long text"),
    }),
    async run(ask, { path, offset = 0, ...name }) {
      const row = await ask(findXcom, name);
      const { body } = await ask(xcomJson, { id: row.id, path });
      const [from, to] = [Number(offset), Number(offset) + VALUE_WINDOW];
      // No character takes more than three bytes.
      const text = String(await collect(take(body as unknown as Chunks, 3 * (to + 2))));
      const more =
        text.length > to ? ` It is cut short: pass a path for a part, or offset=${to} to go on.` : "";
      return `From run ${row.runId}.${row.asText ? " Airflow 2's API may have turned a part into text." : ""}${more}\n${text.slice(from, to)}`;
    },
  },
  fields_over_runs: {
    description:
      "Gives a table with a row for each run of a DAG and a column for each field, such as extract/rows. Without column, a usual choice and the names of the others.",
    input: dagTable.input.extend({ column: z.array(z.string()).max(10).default([]), limit }),
    async run(ask, params) {
      const { columns, rows, next, slip, leftOut } = await ask(dagTable, { limit: 20, ...params });
      const all =
        params.column || params.cursor
          ? []
          : (await ask(dagFields, { dag: params.dag, runs: 10 })).fields.map(({ column }) => column);
      return {
        more: withCursor(next),
        slip,
        leftOut,
        columns: ["run", "state", ...columns.map(({ column }) => column)],
        rows: rows.map(({ runId, state, cells }) => [
          runId,
          state,
          ...cells.map((cell) => cell && clip(cell.text, 80)),
        ]),
        allColumns: all.slice(0, 100),
      };
    },
  },
  find_drift: {
    description:
      "Says what changed in a DAG's XComs over its last runs: spikes, shifts, stalls, and changes of type or shape.",
    input: dagDrift.input,
    async run(ask, params) {
      const { summary, findings, leftOut } = await ask(dagDrift, params);
      const more = findings.length > 40 && "These are the newest 40. fields_over_runs shows any field.";
      return {
        summary,
        more,
        leftOut,
        findings: findings
          .slice(0, 40)
          .map(({ kind, column, runId, message }) => ({ kind, column, run: runId, message })),
      };
    },
  },
  explain_failure: {
    description:
      "Says why a run's tasks failed: each exception with its source line, and how the task's inputs differ from its last success. Suspects are leads, not proof.",
    input: runFailure.input,
    async run(ask, params) {
      const { runId, summary, tasks, followers, leftOut } = await ask(runFailure, params);
      const explained = tasks.map((task) => ({
        task: task.taskId,
        map: task.mapIndex < 0 ? null : task.mapIndex,
        what: evidenceLines({ ...task, instances: task.instances.slice(0, 5) }).map((line) =>
          clip(line, 500),
        ),
        known: task.known,
        suspects: task.suspects.slice(0, 5).map(({ message }) => message),
        verdict: [task.verdict, ...task.unchecked].join(" "),
      }));
      return { run: runId, summary, downstream: followers.slice(0, 20), leftOut, tasks: explained };
    },
  },
  read_log: {
    description: "Gives a window of a task's log, by default its end.",
    input: readLog.input.pick({
      dag: true,
      run: true,
      task: true,
      map: true,
      try: true,
      level: true,
      before: true,
      after: true,
    }),
    run: async (ask, params) => logText(await ask(readLog, params), params.after !== undefined),
  },
  test_pull: {
    description:
      "Says what an xcom_pull call returns to a task in a run, and why, such as why it gives None. task is the caller.",
    input: testPull.input
      .pick({ dag: true, run: true, task: true, map: true })
      .extend({ call: z.string().describe('Such as ti.xcom_pull(task_ids="extract")') }),
    async run(ask, params) {
      const { returns, reason, findings, rows } = await ask(testPull, params);
      return {
        returns: returns.text,
        reason,
        fixes: findings.flatMap(({ fix }) => fix ?? []),
        reads: rows.slice(0, 10).map(place),
      };
    },
  },
};

/** Leaves out the members that say nothing. A list keeps its places. */
function withoutEmpty(this: unknown, name: string, value: unknown): unknown {
  const isEmpty =
    value === null ||
    value === false ||
    (Array.isArray(value) && value.length === 0 && !/^(runs|xcoms|rows|findings|suspects)$/.test(name));
  return isEmpty && !Array.isArray(this) ? undefined : value;
}

export async function callTool(name: string, given: Record<string, unknown>, ask: Ask): Promise<string> {
  refuseUnknown([name], Object.keys(TOOLS), "tool");
  const { input, run } = TOOLS[name] as Tool;
  refuseUnknown(Object.keys(given), Object.keys(input.shape));
  const texts = Object.entries(given).map(
    ([parameter, value]) => [parameter, [value ?? []].flat().map(String)] as const,
  );
  const params = Object.fromEntries(texts.filter(([, values]) => values.length > 0));
  parseQuery(input, toSearchParams(params));
  const answer = await run(ask, params);
  const text = typeof answer === "string" ? answer : JSON.stringify(answer, withoutEmpty);
  return text.length > MAX_ANSWER_LENGTH
    ? `${clip(text, MAX_ANSWER_LENGTH)}\nThe answer is cut short. Ask for less, with a smaller limit or a narrower filter.`
    : text;
}
