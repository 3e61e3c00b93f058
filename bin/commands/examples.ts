import { copyExamples } from "../copy-examples";
import type { Command } from "./command";
import { emit } from "./terminal";

export const command: Command = {
  words: [1, 1],
  example: "xcom-browser examples ~/airflow/dags",
  run: async ({ words: [folder = ""] }) => emit(`${await copyExamples(folder)}\n`),
};
