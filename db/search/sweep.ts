/**
 * Finds the runs that may hold a rare value by reading the value tables in their stored order, block by block. That
 * is several times quicker than reaching each value through its run, but names no run until it has ended.
 */
import { getTableName, sql } from "drizzle-orm";
import type { Scan } from "@/lib/source";
import { allOf, commaList, flag, integer, nullable, num, text } from "../fields";
import type { Db, Reader } from "../read";
import { nameMatches } from "../xcoms/conditions";
import { mayMatch, SMALL_VALUE_BYTES } from "../xcoms/may-hold";

const LANES = 2;
/** More than one block can hold. It bounds the larger values that one statement tests. */
const MAX_CANDIDATES = 300;
/** With more, matches are common enough to be found by walking. */
const MAX_HOLDERS = 20_000;
const SPAN = { first: 64, most: 8192 };
const QUICK_STEP_MS = 40;

interface Blocks {
  /** An index into the layout's sources. */
  source: number;
  from: number;
  to: number;
}

/** Undefined where the tables cannot be read by block, which Postgres can from version 14. */
async function tablesOf(db: Db) {
  if (db.dialect.engine !== "postgres" || !db.seesEverything) return undefined;
  const tables = [];
  for (const { value } of db.layout.xcomSources) {
    const [table] = await db.select(
      {
        file: text(sql`pg_relation_filenode(oid)`),
        blocks: num(sql`pg_relation_size(oid) / current_setting('block_size')::int`),
        isReadable: flag(
          sql`(relkind = 'r' and not relhassubclass and has_table_privilege(oid, 'select') and current_setting('server_version_num')::int >= 140000)::int`,
        ),
      },
      sql`from pg_catalog.pg_class where oid = to_regclass(${getTableName(value.table)})`,
    );
    if (!table?.isReadable) return undefined;
    tables.push(table);
  }
  return tables;
}

/** The runs with a possible match in some blocks. Undefined if the blocks hold too many candidates. */
async function runsIn(db: Db, scan: Scan, { source: at, from, to }: Blocks): Promise<number[] | undefined> {
  const source = db.layout.xcomSources[at];
  if (!source) return [];
  const { table } = source.value;
  const start = (block: number) => sql`${`(${block},0)`}::text::tid`;
  const candidates = await db.select(
    { place: text(sql`ctid`) },
    sql`from ${table} where ${allOf(
      sql`ctid >= ${start(from)} and ctid < ${start(to)}`,
      nameMatches(db, source.key, scan.filter.key),
      mayMatch(db, source, scan, SMALL_VALUE_BYTES),
    )} limit ${integer(MAX_CANDIDATES)}`,
  );
  if (candidates.length === MAX_CANDIDATES) return undefined;
  if (candidates.length === 0) return [];
  const places = commaList(candidates.map(({ place }) => sql`${place}::text::tid`));
  const found = await db.select(
    { runPk: nullable(num(source.runOfValue)) },
    sql`from ${table} where ctid in (${places}) and ${mayMatch(db, source, scan, db.values.previewLimit)}`,
  );
  return found.flatMap(({ runPk }) => runPk ?? []);
}

/** Lives across the requests of one search, each of which takes it a little further. */
export class Sweep {
  private readonly holders = new Set<number>();
  private readonly unread: Blocks[];
  private readonly blocks: { all: number; read: number };
  private span = SPAN.first;
  private state: "under way" | "ended" | "given up" = "under way";

  private constructor(private readonly tables: { file: string; blocks: number }[]) {
    this.unread = tables.map(({ blocks }, source) => ({ source, from: 0, to: blocks }));
    this.blocks = { all: tables.reduce((sum, { blocks }) => sum + blocks, 0), read: 0 };
  }

  static async begin(db: Db): Promise<Sweep | undefined> {
    const tables = await tablesOf(db);
    return tables && new Sweep(tables);
  }

  get isUnderWay(): boolean {
    return this.state === "under way";
  }

  get progress(): number {
    return this.state === "given up" ? 0 : this.blocks.read / Math.max(this.blocks.all, 1);
  }

  get runPks(): number[] | undefined {
    return this.state === "ended" ? [...this.holders] : undefined;
  }

  private async step(db: Db, scan: Scan): Promise<void> {
    const next = this.unread.pop();
    if (!next) return;
    const blocks = { ...next, from: Math.max(next.from, next.to - this.span) };
    if (blocks.from > next.from) this.unread.push({ ...next, to: blocks.from });
    const [count, started] = [blocks.to - blocks.from, performance.now()];
    let found: number[] | undefined;
    try {
      found = await runsIn(db, scan, blocks);
    } finally {
      if (!found) this.unread.push(blocks);
    }
    const factor = !found ? 1 / 4 : performance.now() - started < QUICK_STEP_MS ? 1.5 : 0.8;
    this.span = Math.min(Math.ceil((found ? this.span : count) * factor), SPAN.most);
    for (const runPk of found ?? []) this.holders.add(runPk);
    if (found) this.blocks.read += count;
    if (this.holders.size > MAX_HOLDERS || (!found && count === 1)) this.state = "given up";
  }

  /** Reads on until the scan's deadline. */
  async advance(reader: Reader, scan: Scan): Promise<void> {
    const lane = async () => {
      do await reader.read("all", (db) => this.step(db, scan));
      while (this.isUnderWay && this.unread.length > 0 && performance.now() < scan.deadline);
    };
    await Promise.all(Array.from({ length: LANES }, lane));
    if (!this.isUnderWay || this.blocks.read < this.blocks.all) return;
    // VACUUM FULL moves rows between blocks, and gives the table a new file.
    const now = await reader.read("all", tablesOf);
    this.state = this.tables.every(({ file }, at) => file === now?.[at]?.file) ? "ended" : "given up";
  }
}
