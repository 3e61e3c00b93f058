import { getConfig } from "@/lib/config";
import { maskedFields } from "@/lib/flow/masked";
import { Masker } from "@/lib/secrets/masker";
import type { RunRef } from "@/lib/xcom";
import { runConf } from "./run-conf";

export async function maskedRunConf(run: RunRef) {
  const { sensitiveNames } = getConfig();
  const bytes = await runConf(run);
  return bytes.length === 0 ? [] : maskedFields({ bytes }, new Masker(sensitiveNames));
}
