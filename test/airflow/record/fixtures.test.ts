import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { fixturePath } from "@/test/support/fixtures";
import { FAILURE_FIXTURES, FIXTURE_NAMES, readExpected } from "./fixtures";

const FIRST_RUN = "manual__2026-11-01T00:00:00+00:00";
/** The harness's temporary folders, its installs, and anyone's home but the container image's. */
const MACHINE_PATH = /xcom-(airflow|postgres|mysql)-|\.airflow\/\d|\/(root|Users)\/|\/home\/(?!airflow\/)/;

function unpacked(name: string, file: string): string {
  const content = readFileSync(fixturePath(name, file));
  return (file.endsWith(".gz") ? gunzipSync(content) : content).toString();
}

describe.each(FIXTURE_NAMES)("the recording %s", (name) => {
  it("holds what the examples promise", () => {
    const xcoms = readExpected(name).xcoms.filter((xcom) => xcom.runId === FIRST_RUN);
    const pushedBy = (taskId: string) => xcoms.filter((xcom) => xcom.taskId === taskId);
    expect(pushedBy("ringkas")[0]?.repr).toContain("'rata_rata': 26.6");
    expect(pushedBy("bash_last_line")).toMatchObject([{ repr: "'last'" }]);
    expect(pushedBy("bash_no_push")).toEqual([]);
    expect(pushedBy("push_value_to_xcom_through_template")).toMatchObject([
      { key: "welcome", repr: "'airflow'" },
    ]);
    expect(pushedBy("check").map((xcom) => xcom.mapIndex)).toEqual([0, 2]);
    expect(pushedBy("push_dataframe")).toMatchObject([{ type: "DataFrame" }]);

    const logs = unpacked(name, "logs.tar.gz");
    for (const line of [
      "Data yang diteruskan: [26, 27, 25, 28, 27]",
      "Received as an argument: DATA-FROM-UPSTREAM",
      "Store: 67250.5 with change 1.25",
      "10000 records, 298890 bytes",
      "From 01_xcoms: world",
      "Runs before this one: 1",
      `By key alone: ${name.startsWith("2.") ? "{'brand': 'APPLE'}" : "None"}`,
      "ZeroDivisionError",
    ]) {
      expect(logs.includes(line), line).toBe(true);
    }
  });
});

it.each([...FIXTURE_NAMES, ...FAILURE_FIXTURES])("%s names no path of the machine that made it", (name) => {
  for (const file of readdirSync(fixturePath(name, ".")))
    expect(MACHINE_PATH.exec(unpacked(name, file))?.[0], file).toBeUndefined();
});
