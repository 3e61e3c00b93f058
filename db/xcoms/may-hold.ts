/** Rules values out of a search without decoding them. */
import { type SQL, sql } from "drizzle-orm";
import { PACKED_STARTS } from "@/lib/values/packed";
import { allOf, integer, num } from "../fields";
import type { XcomSource } from "../layouts/layout";
import type { Db } from "../read";
import { fromEachSource } from "./conditions";
import type { Position } from "./position";
import { locatorOf } from "./rows";
import { searchTerms } from "./search-terms";

/** Signs of text that is shown other than it is stored: an envelope, escapes inside a string, or compression. */
const ENCODED = ["__v", "\\\\u", ...PACKED_STARTS];

function textMayHold(db: Db, { value }: XcomSource, search: string): SQL {
  const { isPickle, holdsAny } = db.values;
  const terms = searchTerms(search).map((fragments) => holdsAny(value, [...fragments, ...ENCODED]));
  return sql`case when ${isPickle?.(value) ?? sql`false`} then true else ${allOf(...terms)} end`;
}

/** Lets every large value through, so that none can use up the time of a statement over many rows. */
export function mayHold(db: Db, source: XcomSource, search: string): SQL {
  const { storedSize, previewLimit } = db.values;
  return sql`case when ${storedSize(source.value)} > ${integer(previewLimit)} then true else ${textMayHold(db, source, search)} end`;
}

/** The same for one large value, which is still far cheaper than fetching and decoding it. */
export async function mayHoldAt(db: Db, position: Position, search: string): Promise<boolean> {
  const holding = fromEachSource(
    db,
    (source) => sql`select 1 as holds from ${source.value.table}
      where ${allOf(source.valueAt(locatorOf(position)), textMayHold(db, source, search))}`,
  );
  return (await db.select({ holds: num(sql`holds`) }, sql`from ${holding} holding`)).length > 0;
}
