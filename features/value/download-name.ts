import type { XcomRow } from "@/lib/airflow/models";
import { UNMAPPED } from "@/lib/airflow/xcom";

const MAX_LENGTH = 120;

/** Keys hold any character; a file name keeps only letters and digits of any script. */
export function downloadName({ dagId, taskId, mapIndex, key }: XcomRow, extension: string): string {
  const parts = [dagId, taskId, ...(mapIndex === UNMAPPED ? [] : [mapIndex]), key];
  const name = parts.join("-").replace(/[^\p{L}\p{M}\p{N}_-]+/gu, "_");
  return `${[...name].slice(0, MAX_LENGTH).join("")}.${extension}`;
}
