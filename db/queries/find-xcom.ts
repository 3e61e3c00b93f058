import { decodeXcomId } from "@/lib/grid/position";
import type { XcomRow } from "@/lib/xcom";
import { readRow } from "../xcoms/at-position";

export async function findXcom(id: string): Promise<XcomRow> {
  const position = decodeXcomId(id);
  return (await readRow(position)).row;
}
