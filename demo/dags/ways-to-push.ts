import { at, str } from "./python";
import type { DagTasks } from "./task";

const PUSHED = {
  push_value_to_xcom: "hello",
  return_value_to_xcom: "return_value",
  push_value_to_xcom_through_template: "welcome",
};

export const waysToPush: DagTasks = {
  push_value_to_xcom: { run: ({ params, push }) => push("hello", at(params, "name")) },
  return_value_to_xcom: { run: ({ params }) => `hello ${str(at(params, "name"))}` },
  push_value_to_xcom_through_template: {
    async bash({ push }) {
      await push("welcome", "airflow");
      return "echo pushed";
    },
  },
  pull_value_from_xcom: {
    async run({ print, pull }) {
      for (const [taskIds, key] of Object.entries(PUSHED)) {
        print(`${taskIds} pushed ${key}: ${str(await pull({ taskIds, key }))}`);
      }
    },
  },
  bash_last_line: { bash: () => "echo first; echo second; echo last" },
  bash_no_push: { bash: () => "echo unseen" },
};
