/** Rules values out of a search without decoding them. */

import { eq, type SQL, sql } from "drizzle-orm";
import type { Comparison } from "@/lib/conditions/parse";
import { WHOLE_VALUE } from "@/lib/conditions/parse";
import type { Scan } from "@/lib/source";
import { PACKED_STARTS } from "@/lib/values/packed";
import { allOf, anyOf, integer, num } from "../fields";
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

function mayMeet(db: Db, source: XcomSource, comparison: Comparison): SQL {
  const { steps } = comparison.field;
  const name = String(steps[0]);
  const meets = (at: typeof steps, otherwise: SQL) => {
    const known = db.values.meets?.(source.value, at, comparison);
    return known ? sql`coalesce(${known}, ${otherwise})` : otherwise;
  };
  const hasField = typeof steps[0] === "string" ? db.values.mayHaveField?.(source.value, name) : undefined;
  return anyOf(
    allOf(name !== WHOLE_VALUE && eq(source.key, name), meets(steps.slice(1), sql`1 = 1`)),
    meets(steps, hasField ?? textMayHold(db, source, name)),
  );
}

export type Sought = Pick<Scan, "search" | "where">;

export const seeksValues = ({ search, where }: Sought) => search !== undefined || !!where?.length;

/** What a statement over any number of rows can afford to test. */
export const SMALL_VALUE_BYTES = 1024;

/** False for a value that cannot be what is sought. One that is stored in more than `upTo` bytes passes unread. */
export function mayMatch(db: Db, source: XcomSource, { search, where = [] }: Sought, upTo: number): SQL {
  const test = allOf(
    ...where.map((condition) =>
      anyOf(...condition.map((all) => allOf(...all.map((one) => mayMeet(db, source, one))))),
    ),
    search !== undefined && textMayHold(db, source, search),
  );
  return sql`case when ${db.values.storedSize(source.value)} > ${integer(upTo)} then true else ${test} end`;
}

/** For one large value, which is still far cheaper than fetching and decoding it. */
export async function mayHoldAt(db: Db, position: Position, search: string): Promise<boolean> {
  const holding = fromEachSource(
    db,
    (source) => sql`select 1 as holds from ${source.value.table}
      where ${allOf(source.valueAt(locatorOf(position)), textMayHold(db, source, search))}`,
  );
  return (await db.select({ holds: num(sql`holds`) }, sql`from ${holding} holding`)).length > 0;
}
