import type { XcomRow } from "@/lib/airflow/xcom";
import { readRow } from "../xcoms/at-position";
import { decodeXcomId } from "../xcoms/position";

export async function findXcom(id: string): Promise<XcomRow> {
  const position = decodeXcomId(id);
  return (await readRow(position)).row;
}
