import { add, at, dict, str } from "./python";
import type { DagTasks } from "./task";

const LATEST = { includePriorDates: true, mapIndexes: -1 };

export const pullOptions: DagTasks = {
  sender1: {
    run: ({ params, push }) => push("data", dict({ brand: str(at(params, "brand")).toUpperCase() })),
  },
  sender2: { run: ({ params }) => dict({ brand: at(params, "brand") }) },
  pull_by_key: {
    async run({ print, pull }) {
      const value = await pull({ taskIds: "sender1", key: "data" });
      print(`By task and key: ${str(value)}`);
      return value;
    },
  },
  pull_by_key_alone: {
    run: async ({ print, pull }) => print(`By key alone: ${str(await pull({ key: "data" }))}`),
  },
  pull_from_several: {
    run: async ({ print, pull }) =>
      print(`From several tasks: ${str(await pull({ taskIds: ["sender2", "pull_by_key"] }))}`),
  },
  pull_from_another_dag: {
    async run({ print, pull }) {
      const source = { dagId: "01_xcoms", taskIds: "push_value_to_xcom", key: "hello" };
      const value = await pull({ ...source, ...LATEST }, "nothing: first run 01_xcoms with this run id");
      print(`From 01_xcoms: ${str(value)}`);
    },
  },
  pull_from_earlier_runs: {
    async run({ print, pull }) {
      const earlier = await pull({ taskIds: "pull_from_earlier_runs", ...LATEST }, 0);
      print(`Runs before this one: ${str(earlier)}`);
      return add(earlier, 1);
    },
  },
};
