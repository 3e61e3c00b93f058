import { eq, sql } from "drizzle-orm";
import type { StoredDag } from "../definitions/document";
import { allOf, bytes, nullable } from "../fields";
import { readDag } from "../read";
import { serializedDag as stored } from "../schema/airflow";

/** The latest definition, or on Airflow 3 that of the version named. Undefined when Airflow holds none. */
export function serializedDag(dagId: string, dagVersionId?: string | null): Promise<StoredDag | undefined> {
  return readDag(dagId, async (db) => {
    const ofDag = eq(stored.dagId, dagId);
    // The id is chosen first, because MySQL runs out of memory sorting rows that carry large JSON.
    const chosen = db.layout.versionedDags
      ? sql`${stored.id} = (select ${stored.id} from ${stored}
          where ${allOf(ofDag, !!dagVersionId && eq(stored.dagVersionId, dagVersionId))}
          order by ${stored.createdAt} desc limit 1)`
      : ofDag;
    const [row] = await db.select(
      {
        data: nullable(bytes(db.dialect.values.json.bytes(stored.data))),
        compressed: nullable(bytes(stored.dataCompressed)),
      },
      sql`from ${stored} where ${chosen}`,
    );
    return row;
  });
}
