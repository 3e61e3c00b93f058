import { float } from "@/lib/values/atoms";
import { add, at, dict, itemsOf, max, PythonError, str, toNumber } from "./python";
import type { DagTasks } from "./task";

export const dagXcom: DagTasks = {
  baca_sensor: {
    run({ params, print }) {
      const data = at(params, "readings");
      print(`Data yang diteruskan: ${str(data)}`);
      return data;
    },
  },
  ringkas: {
    input: { taskId: "baca_sensor" },
    run({ print }, input) {
      const data = itemsOf(input);
      if (data.length === 0) throw new PythonError("ZeroDivisionError", "division by zero", "/ len(data)");
      const ringkasan = dict({
        jumlah_data: data.length,
        rata_rata: float(toNumber(data.reduce(add)) / data.length),
        maksimum: max(data),
      });
      print(`Ringkasan: ${str(ringkasan)}`);
      return ringkasan;
    },
  },
};
