import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { readAirflowHome } from "@/bin/airflow-home/settings";
import { decodeValue } from "@/lib/values/decode";
import { pythonLiteral } from "@/lib/values/python";
import { installAirflow, isAirflow2 } from "@/test/airflow/install";
import { VERSION } from "@/test/live/version";
import { run } from "@/test/support/servers/process";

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
  // Airflow 3 has dropped it. It is read all the same, since a file does not tell its version.
  ...(isAirflow2(VERSION) && {
    "an old option": ["sensitive-names", "[admin]\nsensitive_variable_fields = pin,iban\n"],
  }),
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

test("a pendulum time is copied as Python that makes the same pendulum time", async () => {
  const python = async (code: string) =>
    run(join(await installAirflow(VERSION), "bin/python"), [
      "-c",
      `import datetime, pendulum, pickle; print(${code})`,
    ]);
  const times = `[pendulum.datetime(2024, 1, 2, 3, 4, 5, 6, tz="Asia/Seoul"), pendulum.date(2024, 1, 2),
    pendulum.naive(2024, 1, 2), pendulum.parse("2024-01-02T00:00-03:30"), datetime.datetime(2024, 1, 2)]`;
  const bytes = Buffer.from((await python(`pickle.dumps(${times}).hex()`)).trim(), "hex");
  expect(await python(pythonLiteral(decodeValue({ bytes })))).toBe(await python(times));
});
