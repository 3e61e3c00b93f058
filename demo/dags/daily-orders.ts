import type { Value } from "@/lib/values/tree";
import { add, at, dict, itemsOf, list, multiply, str } from "./python";
import type { DagTasks } from "./task";

const DAY_MS = 86_400_000;
/** Python's `toordinal()` of 1 January 1970. */
const EPOCH_ORDINAL = 719_163;
const REGIONS = { north: 5, south: 3, west: 2 };

export const dailyOrders: DagTasks = {
  extract: {
    run({ params, runDate }) {
      const [day, weekday] = [Math.floor(runDate.getTime() / DAY_MS), (runDate.getUTCDay() + 6) % 7];
      const incident = at(params, "incident");
      const usual = 48_000 + ((day + EPOCH_ORDINAL) ** 2 % 1009) * 7;
      const rows = incident === "short file" ? 12 : weekday >= 5 ? Math.floor((usual * 6) / 10) : usual;
      const name = incident === "renamed field" ? "region_id" : "region";
      return dict({
        rows,
        status: incident === "partial export" ? "partial" : "complete",
        updated_until: new Date((incident === "stale source" ? day - weekday : day) * DAY_MS)
          .toISOString()
          .slice(0, 10),
        totals: list(
          Object.entries(REGIONS).map(([region, share]) =>
            dict({ [name]: region, orders: Math.floor((rows * share) / 10) }),
          ),
        ),
      });
    },
  },
  load: {
    input: { taskId: "extract" },
    run({ print }, batch) {
      let loaded: Value = 0;
      for (const total of itemsOf(at(batch, "totals"))) {
        print(`Loading ${str(at(total, "region"))}`);
        loaded = add(loaded, at(total, "orders"));
      }
      return loaded;
    },
  },
  report: {
    input: { taskId: "load" },
    run: ({ params }, orders) =>
      dict({ revenue: multiply(orders, at(params, "price")), price: at(params, "price") }),
  },
};
