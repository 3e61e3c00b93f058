import {
  type FileMetaData,
  parquetMetadata,
  parquetReadObjects,
  parquetSchema,
  type SchemaTree,
} from "hyparquet";
import { z } from "zod";
import { checkFrameSize, frameOf, rangeColumns, unreadFrames } from "./frame";
import { cellReader, withoutLossyType } from "./parquet-cells";
import { parseZone } from "./time";
import { DecodeError, type Frame, type Value } from "./tree";

const PandasMetadata = z.object({
  pandas_version: z.string().optional(),
  index_columns: z.array(
    z.union([z.string(), z.object({ name: z.unknown(), start: z.int(), step: z.int() })]),
  ),
  columns: z.array(
    z.object({
      name: z.unknown(),
      field_name: z.string(),
      pandas_type: z.string(),
      numpy_type: z.string(),
      metadata: z.object({ timezone: z.string().optional() }).nullable(),
    }),
  ),
});
type PandasMetadata = z.infer<typeof PandasMetadata>;

function pandasMetadata(metadata: FileMetaData): PandasMetadata {
  const text = metadata.key_value_metadata?.find(({ key }) => key === "pandas")?.value;
  return text ? PandasMetadata.parse(JSON.parse(text)) : { index_columns: [], columns: [] };
}

/** The type that pandas gives the column on reading it back. From version 3, text is no longer `object`. */
function dtypeOf(
  { pandas_type, numpy_type }: PandasMetadata["columns"][number],
  pandas: PandasMetadata,
): string {
  if (pandas_type === "categorical") return "category";
  const inferred = pandas_type === "unicode" && numpy_type === "object";
  return inferred && Number.parseInt(pandas.pandas_version ?? "", 10) >= 3 ? "str" : numpy_type;
}

function describeColumn(schema: SchemaTree, pandas: PandasMetadata) {
  const stored = schema.element.name;
  const column = pandas.columns.find(({ field_name }) => field_name === stored);
  const timezone = column?.metadata?.timezone;
  const dtype = column ? dtypeOf(column, pandas) : "object";
  const isIndex = pandas.index_columns.includes(stored);
  return {
    name: isIndex ? String(column?.name ?? "index") : stored,
    type: timezone ? dtype.replace(/^(datetime64\[\w+)\]/, (_, start) => `${start}, ${timezone}]`) : dtype,
    stored,
    isIndex,
    read: cellReader(schema, { dtype, zone: timezone ? parseZone(timezone) : null }),
  };
}

async function readFrame(hex: string): Promise<Frame> {
  const file = new Uint8Array(Buffer.from(hex, "hex")).buffer;
  const metadata = parquetMetadata(file, { geoparquet: false });
  const pandas = pandasMetadata(metadata);
  const rowCount = Number(metadata.num_rows);
  const filled = parquetSchema(metadata).children.map((schema) => ({
    ...describeColumn(schema, pandas),
    cells: [] as Value[],
  }));
  checkFrameSize(rowCount, filled.length);
  const exact = { ...metadata, schema: metadata.schema.map(withoutLossyType) };
  // One column at a time, so that only one is held twice.
  for (const { stored, read, cells } of filled) {
    for (const row of await parquetReadObjects({ file, metadata: exact, columns: [stored], utf8: false }))
      cells.push(read(row[stored]));
  }
  const ranges = pandas.index_columns.flatMap((index) =>
    typeof index === "string"
      ? []
      : rangeColumns(index.name === null ? null : String(index.name), index.start, index.step, rowCount),
  );
  return frameOf(
    [...ranges, ...filled.filter((c) => c.isIndex), ...filled.filter((c) => !c.isIndex)],
    rowCount,
  );
}

/** Fills in each DataFrame's rows. Damaged Parquet can claim any size, so this belongs in the decoding process. */
export async function readFrames(value: Value): Promise<void> {
  for (const frame of unreadFrames(value)) {
    try {
      Object.assign(frame, await readFrame(frame.parquet ?? ""), { parquet: undefined });
    } catch (error) {
      const reason = error instanceof DecodeError ? error.message : "Its Parquet data is damaged.";
      frame.note = `This DataFrame cannot be read. ${reason}`;
    }
  }
}
