import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { ROOT, run } from "../support/servers/process";

const INSTALLS = path.join(ROOT, ".airflow");
const TOOLS = ["uv==0.14.1", "ruff==0.17.8"];

/**
 * Airflow's own version ranges go stale: 3.1.8 does not start with SQLAlchemy 2.1. Taking every
 * dependency as it was soon after the release pins them all at once. No Airflow runs on Python 3.15 yet, and the
 * older ones share the newest Python that 2.7 runs on.
 */
const RELEASES = {
  "2.7.3": { python: "3.11", asOf: "2023-11-10", extra: [] },
  "2.11.2": { python: "3.11", asOf: "2026-03-25", extra: ["pandas<3"] },
  "3.1.8": { python: "3.11", asOf: "2026-03-20", extra: ["pandas<3", "sqlalchemy<2.1"] },
  "3.3.2": { python: "3.11", asOf: "2026-10-15", extra: ["psycopg[binary]"] },
  "3.4.1": { python: "3.14", asOf: "2027-01-01", extra: ["psycopg[binary]"] },
};
const DRIVERS = ["psycopg2-binary", "asyncpg", "pymysql", "aiomysql"];

export type AirflowVersion = keyof typeof RELEASES;
export const VERSIONS = Object.keys(RELEASES) as AirflowVersion[];
export const NEWEST: AirflowVersion = "3.4.1";

/** Accepts `3.1` for `3.1.8`. */
export function parseVersion(text: string): AirflowVersion {
  const version = VERSIONS.find((known) => `${known}.`.startsWith(`${text.trim()}.`));
  if (version) return version;
  throw new Error(`Airflow ${text} is not set up here. Choose one of ${VERSIONS.join(", ")}.`);
}

export const isAirflow2 = (version: AirflowVersion) => version.startsWith("2.");

/** Runs `install` unless the folder already holds a finished install of the same packages. */
async function installOnce(folder: string, packages: string[], install: () => Promise<unknown>) {
  const stamp = path.join(folder, "installed.txt");
  const wanted = packages.join("\n");
  if (existsSync(stamp) && (await readFile(stamp, "utf8")) === wanted) return;
  await install();
  await writeFile(stamp, wanted);
}

export async function pythonTool(name: "uv" | "ruff"): Promise<string> {
  const venv = path.join(INSTALLS, "uv");
  await installOnce(venv, TOOLS, async () => {
    await run("python3", ["-m", "venv", venv]).catch((cause) => {
      throw new Error("A real Airflow needs `python3` with its `venv` module on PATH.", { cause });
    });
    await run(path.join(venv, "bin/pip"), ["install", "--quiet", ...TOOLS]);
  });
  return path.join(venv, "bin", name);
}

/** Installs that Airflow from PyPI, once, and returns its virtual environment. Airflow 2 always has FAB. */
export async function installAirflow(version: AirflowVersion, fab = false): Promise<string> {
  const providers = fab && !isAirflow2(version) ? ["apache-airflow-providers-fab"] : [];
  const name = providers.length > 0 ? `${version}-fab` : version;
  const venv = path.join(INSTALLS, name);
  const { python, asOf, extra } = RELEASES[version];
  const packages = [`apache-airflow==${version}`, "pandas", "pyarrow", ...DRIVERS, ...extra, ...providers];
  const request = [`--exclude-newer=${asOf}`, ...packages];
  await installOnce(venv, [python, ...request], async () => {
    console.error(`Installing Airflow ${version} into .airflow/${name}`);
    const uv = await pythonTool("uv");
    await run(uv, ["venv", "--quiet", "--clear", "--python", python, venv]);
    await run(uv, ["pip", "install", "--quiet", "--python", venv, ...request]);
  });
  return venv;
}
