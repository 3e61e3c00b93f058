import { sql } from "drizzle-orm";
import { flag } from "@/db/fields";
import type { Db } from "@/db/read";
import { fromEachSource } from "@/db/xcoms/conditions";
import { type FoundRow, locatorOf } from "@/db/xcoms/rows";
import { canonical } from "@/lib/diff/canonical";
import { decodeValue } from "@/lib/values/decode";

function meansTheSame(a: Uint8Array, b: Uint8Array): boolean {
  try {
    return canonical(decodeValue({ bytes: a })) === canonical(decodeValue({ bytes: b }));
  } catch {
    return false;
  }
}

/** Whether two values are the same, if their rows are enough to tell. */
export function sameAtAGlance(a: FoundRow, b: FoundRow): boolean | undefined {
  if (a.whole && b.whole) return Buffer.compare(a.whole, b.whole) === 0 || meansTheSame(a.whole, b.whole);
  const sized = !a.row.bytesEstimated && !b.row.bytesEstimated;
  return sized && a.row.bytes !== b.row.bytes ? false : undefined;
}

/** Large values are compared byte for byte inside the database, so neither they nor a hash of them leaves it. */
export async function sameValue(db: Db, a: FoundRow, b: FoundRow): Promise<boolean> {
  const known = sameAtAGlance(a, b);
  if (known !== undefined) return known;
  const content = ({ position }: FoundRow) => {
    const found = fromEachSource(
      db,
      (source) => sql`select ${db.values.bytes(source.value)} as content
        from ${source.value.table} where ${source.valueAt(locatorOf(position))} limit 1`,
    );
    return sql`(select content from ${found} found limit 1)`;
  };
  const same = flag(
    sql`case when coalesce(${content(a)}, 'null') = coalesce(${content(b)}, 'null') then 1 else 0 end`,
  );
  const [answer] = await db.select({ same }, sql``);
  return answer?.same ?? false;
}
