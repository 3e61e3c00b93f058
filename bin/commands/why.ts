import { downstreamLine, evidenceLines, failedLabel } from "@/features/failure/markdown";
import type { FailedTask } from "@/features/failure/models";
import { runFailure } from "@/features/failure/operations";
import { openAddress } from "@/features/open/operations";
import type { Command } from "./command";
import { isOn, JSON_OPTION } from "./command";
import { connected } from "./connection";
import { emit, harmless, paint, printJson, sentence } from "./terminal";

const indented = (text: string) => text.replace(/^/gm, "  ");

function taskText(task: FailedTask): string {
  const [raised = "", ...where] = evidenceLines(task);
  const parts = [
    task.known && harmless(task.known),
    raised && [paint(task.exception ? "red" : "reset", raised), ...where.map(harmless)].join("\n"),
    task.suspects
      .map(
        ({ message, named }, at) => `${paint(named ? "yellow" : "dim", `${at + 1}.`)} ${sentence(message)}`,
      )
      .join("\n"),
    sentence([task.verdict, ...task.unchecked].join(" ")),
    task.airflowLink && paint("dim", task.airflowLink),
  ];
  return `${paint("bold", failedLabel(task))}\n${parts.flatMap((part) => (part ? indented(part) : [])).join("\n\n")}`;
}

export const command: Command = {
  words: [1, 2],
  about:
    "Without RUN, it takes the DAG's last failed run. URL is Airflow's address of a DAG, run, task or log.",
  example: "xcom-browser why daily_orders",
  options: JSON_OPTION,
  async run({ setup, words: [name = "", run], given }) {
    const failure = await connected(setup, async (ask) => {
      const place = name.includes("/") ? await ask(openAddress, { url: name }) : { dagId: name };
      return ask(runFailure, { dag: place.dagId, run: run ?? ("runId" in place ? place.runId : undefined) });
    });
    if (isOn(given.json)) return printJson(failure);
    const { dagId, runId, summary, tasks, leftOut } = failure;
    const closing = [downstreamLine(failure), ...leftOut].filter(Boolean).map(sentence);
    return emit(
      `${[sentence(`${dagId} / ${runId}: ${summary}`), ...tasks.map(taskText), ...closing].join("\n\n")}\n`,
    );
  },
};
