import { z } from "zod";
import type { ListedRow, XcomPage } from "@/features/grid/models";
import { listXcoms } from "@/features/grid/operations";
import { gridQuery } from "@/features/grid/request";
import { taskLabel } from "@/lib/airflow/run";
import { parseQuery, wholeNumber } from "@/lib/operations/input";
import { clip } from "@/lib/text/text";
import { toSearchParams } from "@/lib/url";
import type { Command } from "./command";
import { isOn } from "./command";
import { connected } from "./connection";
import { emit, harmless, isTerminal, paint, printJson, progress, say } from "./terminal";

const TERMINAL_ROWS = 50;
const FIRST_PAGE = 100;
const LATER_PAGES = 1000;

const filters = gridQuery.omit({ limit: true, cursor: true, previews: true });

const filterOptions = Object.entries(z.toJSONSchema(filters, { io: "input" }).properties ?? {}).map(
  ([name, schema]) => {
    const { description = "", enum: words } = schema as { description?: string; enum?: string[] };
    const placeholder =
      name === "secret"
        ? ""
        : words?.length === 2
          ? words.join("|")
          : /_(from|to)$/.test(name)
            ? "TIME"
            : "TEXT";
    return [
      name.replaceAll("_", "-"),
      [
        placeholder,
        words && words.length > 2 && placeholder ? `${description}: ${words.join(", ")}` : description,
      ],
    ];
  },
);

const valueShown = ({ match, preview }: ListedRow) =>
  match ? match.before + match.match + match.after : preview;
const oneLine = (text: string) => harmless(text).replaceAll("\n", "\\n");

function table(rows: ListedRow[]): string {
  const lines = [
    ["DAG", "RUN", "TASK", "KEY", "VALUE"],
    ...rows.map((row) => [row.dagId, row.runId, taskLabel(row), row.key, valueShown(row)].map(oneLine)),
  ];
  const widths = [0, 1, 2, 3].map((at) => Math.max(...lines.map((cells) => cells[at]?.length ?? 0)) + 2);
  const room = Math.max(30, (process.stdout.columns || 120) - widths.reduce((sum, width) => sum + width) - 1);
  const styles = ["cyan", "dim", "blue", "magenta", "reset"] as const;
  return lines
    .map(
      (cells, line) =>
        `${cells.map((cell, at) => paint(line === 0 ? "bold" : (styles[at] ?? "reset"), at < 4 ? cell.padEnd(widths[at] ?? 0) : clip(cell, room))).join("")}\n`,
    )
    .join("");
}

const tabbed = (row: ListedRow) =>
  `${[row.dagId, row.runId, row.taskId, String(row.mapIndex), row.key, row.type, row.preview].map(oneLine).join("\t")}\n`;

function remarks({ unsearched = [], unlisted = [], slip }: XcomPage): string[] {
  return [
    ...unsearched.map((row) => `Too large to search: ${row.dagId} ${row.runId} ${taskLabel(row)} ${row.key}`),
    ...unlisted.map(({ dagId, runId }) => `Airflow's API fails to list run ${runId} of ${dagId}.`),
    ...(slip ? [`No value has a field ${slip.typed}. Did you mean ${slip.meant}?`] : []),
  ];
}

export const command: Command = {
  words: [0, 0],
  about:
    "Filters may repeat. In a pipe each line has DAG, run, task, map index, key, type and preview, with tabs between.",
  example: 'xcom-browser list --dag daily_orders --where "rows < 100"',
  options: {
    ...Object.fromEntries(filterOptions),
    limit: ["NUMBER", `At most so many rows: ${TERMINAL_ROWS} at a terminal, and all in a pipe`],
    json: ["", "Print JSON Lines"],
  },
  async run({ setup, given: { json, limit, ...filter } }) {
    const asTable = isTerminal && !isOn(json);
    let left =
      parseQuery(z.object({ limit: wholeNumber(1).optional() }), toSearchParams({ limit })).limit ??
      (asTable ? TERMINAL_ROWS : Infinity);
    const held: ListedRow[] = [];
    const rest = await connected(setup, async (ask) => {
      for (let [cursor, found]: [string | null, number] = [null, 0]; ;) {
        const page: XcomPage = await ask(listXcoms, {
          ...filter,
          cursor,
          limit: Math.min(left, cursor ? LATER_PAGES : FIRST_PAGE),
        });
        progress("");
        if (asTable) held.push(...page.rows);
        else await (isOn(json) ? printJson(...page.rows) : emit(page.rows.map(tabbed).join("")));
        for (const remark of remarks(page)) await say(remark);
        [cursor, left, found] = [page.next, left - page.rows.length, found + page.rows.length];
        if (!cursor || left <= 0)
          return cursor
            ? !limit && "More may match. --limit sets how many are shown."
            : found === 0 && "No XCom matches.";
        if (page.unfinished)
          progress(`Searching: ${Math.floor(page.unfinished.progress * 100)}% of the runs, ${found} found`);
      }
    });
    if (held.length > 0) await emit(table(held));
    if (rest) await say(rest);
    return 0;
  },
};
