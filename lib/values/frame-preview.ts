import { unreadFrames } from "./frame";
import { parseJsonText } from "./json";
import { field, itemsOf, type Value } from "./tree";

const FOOTER_HEX = 64 * 1024;
const PANDAS_METADATA = /\{"index_columns".*?"pandas_version": "[^"]*"/;

/**
 * Fills in each DataFrame's column names and, if its index is a range, its length, from the JSON that pandas
 * leaves in the footer. No Parquet reader runs, since a damaged file can make one allocate without bound.
 */
export function describeFrames(value: Value): void {
  for (const frame of unreadFrames(value)) {
    const footer = Buffer.from(frame.parquet?.slice(-FOOTER_HEX) ?? "", "hex").toString("latin1");
    const [text] = PANDAS_METADATA.exec(footer.slice(footer.lastIndexOf('{"index_columns"'))) ?? [];
    const pandas = text && parseJsonText(`${text}}`);
    const indexes = itemsOf(field(pandas, "index_columns"));
    frame.columns = itemsOf(field(pandas, "columns"))
      .map((column) => ({
        name: String(field(column, "field_name")),
        type: String(field(column, "numpy_type")),
      }))
      .filter(({ name }) => !indexes.includes(name));
    const bound = (name: string) => Number(field(indexes[0], name));
    const length = Math.ceil((bound("stop") - bound("start")) / bound("step"));
    frame.rowCount = Number.isFinite(length) ? Math.max(0, length) : null;
  }
}
