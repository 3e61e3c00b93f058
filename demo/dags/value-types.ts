import { float } from "@/lib/values/atoms";
import { parseJson } from "@/lib/values/json";
import type { Value } from "@/lib/values/tree";
import recorded from "../fixtures/airflow.json" with { type: "json" };
import { at, dict, envelope, list, typeOf } from "./python";
import type { DagTasks } from "./task";

const tuple = (...items: Value[]) => envelope("builtins.tuple", 1, list(items));

function samples(params: Value): Record<string, Value> {
  const seoul = tuple("Asia/Seoul", "pendulum.tz.timezone.Timezone", 1, true);
  const timestamp = float(Date.parse("2022-01-20T00:00:00+09:00") / 1000);
  return {
    tuple: tuple(1, 2),
    set: envelope("builtins.set", 1, list([1, 2, 3])),
    datetime: envelope("pendulum.datetime.DateTime", 2, dict({ timestamp, tz: seoul })),
    date: envelope("datetime.date", 2, "2024-01-02"),
    timedelta: envelope("datetime.timedelta", 2, float(90)),
    decimal: envelope("decimal.Decimal", 1, float(19.99)),
    big_integer: at(params, "big_integer"),
    text: at(params, "text"),
    login: dict({ user: "example", password: "made-up-password" }),
  };
}

export const valueTypes: DagTasks = {
  push_values: {
    async run({ params, push }) {
      for (const [key, value] of Object.entries(samples(params))) await push(key, value);
    },
  },
  read_values: {
    async run({ params, print, pull }) {
      for (const key of Object.keys(samples(params))) {
        print(`${key} arrives as ${typeOf(await pull({ taskIds: "push_values", key }))}`);
      }
    },
  },
  // The frame is a constant in Python too. These are the bytes that pyarrow wrote for it.
  push_dataframe: { quiet: true, run: () => parseJson(recorded.dataFrame) },
};
