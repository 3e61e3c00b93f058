import { at, dict, isGreater, itemsOf, max, PythonError, str, toNumber } from "./python";
import type { DagTasks } from "./task";

const OFFLINE = -999;

export const fanOut: DagTasks = {
  list_readings: { run: ({ params }) => at(params, "readings") },
  check: {
    input: { taskId: "list_readings", expandAs: "reading" },
    run({ print }, reading) {
      print(`Checking ${str(reading)}`);
      return toNumber(reading) === OFFLINE ? null : reading;
    },
  },
  summarise: {
    input: { taskId: "check" },
    run(_, readings) {
      const valid = itemsOf(readings).filter((reading) => reading !== null);
      return dict({ count: valid.length, highest: max(valid) });
    },
  },
  choose: {
    input: { taskId: "summarise", key: "highest" },
    run: ({ params }, highest) => (isGreater(highest, at(params, "alert_above")) ? "alert" : "all_clear"),
  },
  alert: { run: () => "too hot" },
  all_clear: { run: () => "all clear" },
  publish: {
    input: { taskId: "summarise", key: "count" },
    async run({ print, push, tryNumber }, count) {
      await push("try", tryNumber);
      if (tryNumber === 1) throw new PythonError("ConnectionError", "The first try always fails", "raise ");
      print(`Published ${str(count)} readings`);
      return count;
    },
  },
};
