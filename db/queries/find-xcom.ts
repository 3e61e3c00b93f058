import { decodeXcomId } from "@/lib/grid/position";
import type { XcomRow } from "@/lib/xcom";
import { read } from "../read";
import { rowAt } from "../xcoms/at-position";

export async function findXcom(id: string): Promise<XcomRow> {
  const position = decodeXcomId(id);
  return (await read((db) => rowAt(db, position))).row;
}
