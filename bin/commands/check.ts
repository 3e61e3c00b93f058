import { findings } from "@/features/status/findings";
import { OPERATOR } from "@/lib/viewer";
import { openData, ownFolder } from "../open-data";
import type { Command } from "./command";
import { emit, harmless } from "./terminal";

export const command: Command = {
  words: [0, 0],
  example: "xcom-browser check --airflow-home ~/airflow",
  async run({ setup }) {
    const [, assembly] = await openData(setup, await ownFolder(setup), async () => {});
    const found = await findings(assembly.contextFor(OPERATOR)).finally(assembly.close);
    await emit(
      harmless(
        found
          .map(({ state, subject, detail }) => `${state.padEnd(8)}${subject.padEnd(12)}${detail}\n`)
          .join(""),
      ),
    );
    return found.some(({ state }) => state === "failed") ? 1 : 0;
  },
};
