import { display } from "@/lib/values/display";
import { isContainer, type Value } from "@/lib/values/tree";
import type { PlannedRun } from "../airflow/example-runs";
import { type AirflowVersion, isAirflow2 } from "../airflow/install";
import type { ObservedRun } from "../airflow/observe";

/** The demo behaves as Airflow 3.1 does. This is its result with each known difference of another version put in. */
export function expectedOn(version: AirflowVersion, run: PlannedRun, demo: ObservedRun): ObservedRun {
  const expected = structuredClone(demo);
  const prints = (taskId: string, line: string) => {
    expected.tries[`${taskId}[-1] try 1`] = { state: "success", printed: [line] };
  };
  const { brand } = JSON.parse(run.conf) as { brand?: string };
  if (isAirflow2(version) && run.dagId === "pull_options") {
    // A pull that names no task searches the whole run.
    prints("pull_by_key_alone", `By key alone: {'brand': '${(brand ?? "Apple").toUpperCase()}'}`);
  }
  if (isAirflow2(version) && run.dagId === "fan_out") {
    // A branch task's choice is pushed as its return value.
    expected.xcoms["choose[-1] return_value"] = '"all_clear"';
  }
  if (Number.parseFloat(version) >= 3.3 && run.dagId === "pull_options" && brand) {
    // A pull looks back only from a run of the same id, which 01_xcoms does not have for this later run.
    prints("pull_from_another_dag", "From 01_xcoms: nothing: first run 01_xcoms with this run id");
  }
  return expected;
}

/** Airflow 3's jsonb reorders keys, and Airflow 2's bytes do not. */
export function withSortedKeys(value: Value): Value {
  if (!isContainer(value)) return value;
  const items = value.items.map(withSortedKeys);
  if (value.kind !== "mapping") return { ...value, items };
  const members = value.keys
    .map((key, at) => ({ key, item: items[at] ?? null }))
    .sort((a, b) => display(a.key).localeCompare(display(b.key)));
  return { ...value, keys: members.map(({ key }) => key), items: members.map(({ item }) => item) };
}
