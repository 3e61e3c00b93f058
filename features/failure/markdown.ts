import { stateName, taskLabel } from "@/lib/airflow/run";
import { runHref } from "@/lib/links";
import { clip } from "@/lib/text/text";
import type { FailedTask, Failure } from "./models";

export const exceptionLine = ({ type, message }: NonNullable<FailedTask["exception"]>) =>
  message ? `${type}: ${message}` : type;

export const frameLine = (frame: NonNullable<FailedTask["frame"]>) =>
  `${frame.file}:${frame.line}${frame.function ? ` in ${frame.function}` : ""}`;

export const failedLabel = (task: FailedTask) =>
  task.instances.length > 1
    ? `${task.taskId}[${clip(task.instances.map(({ mapIndex }) => mapIndex).join(", "), 30)}]`
    : taskLabel(task);

/** What happened, as lines of a log. */
export function evidenceLines({ exception, frame, causes, output, instances }: FailedTask): string[] {
  return [
    ...(exception ? [exceptionLine(exception)] : []),
    ...(frame ? [`  at ${frameLine(frame)}`, ...(frame.text ? [`    ${frame.text}`] : [])] : []),
    ...causes.map((cause) => `Caused by ${exceptionLine(cause)}`),
    ...(output.length > 0 ? ["Last printed:", ...output.map((line) => `  ${line}`)] : []),
    ...instances.map(
      ({ mapIndex, mapName, item }) =>
        `Index ${mapIndex}${mapName ? ` (${mapName})` : ""}${item === null ? "" : ` received ${item}`}`,
    ),
  ];
}

export const downstreamLine = ({ followers }: Pick<Failure, "followers">) =>
  followers.length > 0
    ? `Downstream: ${followers.map(({ taskId, state }) => `\`${taskId}\` (${stateName(state)})`).join(", ")}.`
    : "";

function fenced(lines: string[]): string[] {
  const text = lines.join("\n");
  const fence = "`".repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return lines.length > 0 ? [`${fence}text\n${text}\n${fence}`] : [];
}

/** Values stand outside the backticks of a sentence, where they must not become markup. */
const escaped = (sentence: string) =>
  sentence.replace(
    /(`[^`\n]*`)|[\\*_<>[\]&~|`\n]/g,
    (sign, code) => code ?? (sign === "\n" ? " " : `\\${sign}`),
  );

/** For a ticket. `origin` is XCom Browser's own address. */
export function failureMarkdown(
  { dagId, runId, summary, tasks, followers, leftOut }: Failure,
  origin: string,
): string {
  const link = (text: string, href: string) => `[${text}](<${href.startsWith("/") ? origin + href : href}>)`;
  return `${[
    `### ${escaped(`\`${dagId}\` / \`${runId}\`: ${summary}`)}`,
    ...tasks.flatMap((task) => [
      `#### \`${failedLabel(task)}\``,
      ...(task.known ? [escaped(task.known)] : []),
      ...fenced(evidenceLines(task)),
      task.suspects
        .map(({ message, href }, at) => `${at + 1}. ${escaped(message)} ${link("Evidence", href)}`)
        .join("\n"),
      escaped([task.verdict, ...task.unchecked].join(" ")),
    ]),
    downstreamLine({ followers }),
    ...leftOut.map(escaped),
    link("Open the run", runHref({ dagId, runId })),
  ]
    .filter(Boolean)
    .join("\n\n")}\n`;
}
