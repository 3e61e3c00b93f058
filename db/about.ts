import { sql } from "drizzle-orm";
import type { AirflowVersion } from "@/features/pull/answer";
import { text } from "./fields";
import type { LayoutName } from "./layouts/layout";
import { layoutName, read } from "./read";

type Guess = [number: string, range: string];

/** Releases share a migration head, so each stands for a range, whose newest rules are applied. */
const BY_HEAD = new Map<string, Guess>([
  ["29ce7909c52b", ["3.0.2", "3.0.0 to 3.0.2"]],
  ["fe199e1abd77", ["3.0.6", "3.0.3 to 3.0.6"]],
  ["cc92b33c6709", ["3.1", "3.1"]],
  ["509b94a1042d", ["3.1", "3.1"]],
  ["1d6611b6ab7c", ["3.2", "3.2"]],
  ["d2f4e1b3c5a7", ["3.3", "3.3"]],
]);

const BY_LAYOUT: Record<LayoutName, Guess> = {
  "2.x": ["2.11", "2.7 to 2.11"],
  "3.0-3.3": ["3.3", "3.0 to 3.3"],
  "3.4": ["3.4", "3.4"],
};

export async function inferredVersion(): Promise<AirflowVersion> {
  const layout = await layoutName();
  const heads =
    layout === "3.0-3.3"
      ? // A user who is granted only the tables that hold data may not read this one.
        await read((db) => db.select({ head: text(sql`version_num`) }, sql`from alembic_version`), {
          about: [],
        }).catch(() => [])
      : [];
  const [number, range] = BY_HEAD.get(heads[0]?.head ?? "") ?? BY_LAYOUT[layout];
  return { number, range, source: "inferred" };
}
