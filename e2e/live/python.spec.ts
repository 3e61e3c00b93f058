import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { readAirflowHome } from "@/lib/airflow-home/settings";
import { decodeValue } from "@/lib/values/decode";
import { RECORDED } from "@/lib/values/fixtures/recorded";
import { pythonLiteral } from "@/lib/values/python";
import { installAirflow } from "../airflow/install";
import { run } from "../support/servers/process";
import { VERSION } from "./live";

const OPTIONS = {
  "database-url": ["database", "sql_alchemy_conn"],
  "logs-dir": ["logging", "base_log_folder"],
  "sensitive-names": ["core", "sensitive_var_conn_names"],
} as const;

const FILES: Record<string, [keyof typeof OPTIONS, string | Buffer]> = {
  "an upper-case option": ["database-url", "[database]\nSQL_ALCHEMY_CONN = sqlite:////tmp/unused.db\n"],
  "a reference and [DEFAULT]": [
    "logs-dir",
    "[DEFAULT]\nroot = $AIRFLOW_HOME/100%%\n[logging]\nbase_log_folder = %(root)s/logs\n",
  ],
  "an old option": ["sensitive-names", "[admin]\nsensitive_variable_fields = pin,iban\n"],
  "UTF-16": ["logs-dir", Buffer.from("\ufeff[logging]\nbase_log_folder = $AIRFLOW_HOME/a\n", "utf16le")],
  "an option given twice": ["logs-dir", "[logging]\nbase_log_folder = a\nbase_log_folder = b\n"],
};

for (const [name, [option, file]] of Object.entries(FILES)) {
  test(`airflow.cfg with ${name} means what it means to Airflow`, async () => {
    const home = test.info().outputPath("home");
    await mkdir(home);
    await writeFile(join(home, "airflow.cfg"), file);
    const command = join(await installAirflow(VERSION), "bin/airflow");
    const env = {
      PATH: process.env.PATH,
      AIRFLOW_HOME: home,
      PYTHONWARNINGS: "ignore",
      NODE_ENV: "test",
    } as const;
    const [theirs, ours] = await Promise.all(
      [
        run(command, ["config", "get-value", ...OPTIONS[option]], { env }).then((text) =>
          text.trim().split("\n").at(-1),
        ),
        Promise.resolve().then(() => readAirflowHome(home, {})[option]),
      ].map((reading) => reading.catch(() => "refused")),
    );
    expect(ours).toBe(theirs);
  });
}

test("a pendulum time is copied as Python that makes a pendulum time", async () => {
  const recorded = RECORDED.filter(({ kind, bytes }) => kind !== "json" && bytes.includes("pendulum"));
  const cases = recorded.map(({ bytes }) => [
    pythonLiteral(decodeValue({ bytes })),
    bytes.toString("base64"),
  ]);
  expect(cases).not.toEqual([]);
  const compare = `
import base64, datetime, json, pendulum, pickle, sys
for literal, stored in json.loads(sys.argv[1]):
    made, meant = eval(literal), pickle.loads(base64.b64decode(stored))
    if repr(made) != repr(meant):
        print(literal, repr(made), repr(meant))`;
  expect(
    await run(join(await installAirflow(VERSION), "bin/python"), ["-c", compare, JSON.stringify(cases)]),
  ).toBe("");
});
