import { maskedFields } from "@/features/run/masked";
import type { RunRef } from "@/lib/airflow/xcom";
import { Masker } from "@/lib/secrets/masker";
import { getConfig } from "@/lib/settings";
import { runConf } from "../runs/conf";

export async function maskedRunConf(run: RunRef) {
  const { sensitiveNames } = getConfig();
  const bytes = await runConf(run);
  return bytes.length === 0 ? [] : maskedFields({ bytes }, new Masker(sensitiveNames));
}
