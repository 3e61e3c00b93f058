import { MAX_RUNS } from "@/features/fields/limits";
import type { DriftFinding } from "@/features/fields/models";
import { dagDrift } from "@/features/fields/operations";
import type { Command } from "./command";
import { isOn, JSON_OPTION } from "./command";
import { connected } from "./connection";
import { emit, paint, printJson, say, sentence } from "./terminal";

export const command: Command = {
  words: [1, 1],
  about: "It exits with 1 if a finding began in the newest run that has ended, and else with 0.",
  example: "xcom-browser drift daily_orders || echo look at the last run",
  options: { runs: ["NUMBER", `How many of the last runs to read (${MAX_RUNS})`], ...JSON_OPTION },
  async run({ setup, words: [dag], given: { runs, json } }) {
    const drift = await connected(setup, (ask) => ask(dagDrift, { dag, runs }));
    const isNew = ({ runId }: DriftFinding) => runId === drift.lastEnded;
    const lines = drift.findings.map(
      (finding) =>
        `${paint(isNew(finding) ? "red" : "dim", finding.kind.padEnd(14))}${sentence(finding.message)}\n`,
    );
    // The exit code counts even where nobody reads on.
    await (isOn(json) ? printJson(drift) : emit(lines.join(""))).catch(
      (error) => error.code === "cancelled" || Promise.reject(error),
    );
    const fresh = drift.findings.filter(isNew).length;
    await say(
      [
        drift.summary,
        ...(fresh > 0 ? [`${fresh} began in the newest run, ${drift.lastEnded}.`] : []),
        ...drift.leftOut,
      ].join(" "),
    );
    return fresh > 0 ? 1 : 0;
  },
};
