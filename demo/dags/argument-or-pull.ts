import { at, str } from "./python";
import type { DagTasks } from "./task";

export const argumentOrPull: DagTasks = {
  produce_value: { run: ({ params }) => at(params, "value") },
  transform_value: { input: { taskId: "produce_value" }, run: (_, value) => str(value).toUpperCase() },
  consume_via_param: {
    input: { taskId: "transform_value" },
    run: ({ print }, value) => print(`Received as an argument: ${str(value)}`),
  },
  consume_via_pull: {
    run: async ({ print, pull }) =>
      print(`Pulled from produce_value: ${str(await pull({ taskIds: "produce_value" }))}`),
  },
};
