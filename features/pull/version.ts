import { setTimeout } from "node:timers/promises";
import type { Context } from "@/lib/operations/operation";
import type { AirflowVersion } from "./models";

/** An API that is down must not hold up an answer that the database can give. */
const PATIENCE_MS = 2000;

export async function versionFor(
  { source, airflow, settings }: Context,
  chosen?: string,
): Promise<AirflowVersion> {
  // A version that stops short means the newest of its line.
  if (chosen)
    return {
      number: [...chosen.split("."), "99", "99"].slice(0, 3).join("."),
      range: chosen,
      source: "chosen",
    };
  const asked = airflow?.version().catch(() => undefined);
  const number = await Promise.race([asked, setTimeout(PATIENCE_MS, undefined, { ref: false })]);
  return number
    ? { number, source: settings.demo ? "demo" : "api" }
    : { ...(await source.version()), source: "inferred" };
}
