import { type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { Masker } from "@/lib/secrets/masker";
import { maskText } from "@/lib/secrets/text";

/** A selected expression, with how to turn any driver's answer into one JavaScript type. */
export interface Field<T> {
  sql: SQLWrapper;
  decode(cell: unknown): T;
}

export type Fields = Record<string, Field<unknown>>;
export type RowOf<F extends Fields> = { [Name in keyof F]: ReturnType<F[Name]["decode"]> };

const field =
  <T>(decode: (cell: unknown) => T) =>
  (expression: SQLWrapper): Field<T> => ({ sql: expression, decode });

export const text = field(String);
export const num = field(Number);
export const flag = field((cell) => Number(cell) === 1);
export const bytes = field((cell) => (cell instanceof Uint8Array ? cell : Buffer.from(String(cell))));

/** For text that a template made, perhaps of a secret. */
export const maskedText = (expression: SQLWrapper, sensitiveNames: string[]): Field<string> => ({
  sql: expression,
  decode: (cell) => maskText(String(cell), new Masker(sensitiveNames)),
});

/** Every session is in UTC, so each engine answers `2026-01-02 03:04:05[.ffffff][+00]`. */
export const time = field((cell) => {
  const [, day, clock, fraction = ""] = /^(\S+) ([\d:]{8})(?:\.(\d+))?/.exec(String(cell)) ?? [];
  return `${day}T${clock}.${fraction.padEnd(6, "0")}Z`;
});

export function nullable<T>({ sql: expression, decode }: Field<T>): Field<T | null> {
  return { sql: expression, decode: (cell) => (cell === null ? null : decode(cell)) };
}

/** An ISO time in UTC with microseconds, spelled as all three engines compare it. */
export const timeParameter = (iso: string): SQL => sql`${iso.replace("T", " ").replace("Z", "")}`;

/** Written into the statement, so that planners see it and no engine has to guess its type. */
export function integer(value: number): SQL {
  return sql.raw(BigInt(value).toString());
}

export const commaList = (parts: SQLWrapper[]): SQL => sql.join(parts, sql`, `);

export const integerList = (values: number[]): SQL => sql.raw(values.map(BigInt).join(","));

/** `a as "name", …` */
export function namedColumns(columns: Record<string, SQLWrapper>): SQL {
  return commaList(
    Object.entries(columns).map(([name, column]) => sql`${column} as ${sql.identifier(name)}`),
  );
}

/** A conjunction that is never empty. */
export function allOf(...conditions: (SQLWrapper | undefined | false)[]): SQL {
  const present = conditions.filter((condition) => !!condition).map((condition) => sql`(${condition})`);
  return present.length > 0 ? sql.join(present, sql` and `) : sql`1 = 1`;
}

export function anyOf(...conditions: (SQLWrapper | undefined | false)[]): SQL {
  const present = conditions.filter((condition) => !!condition).map((condition) => sql`(${condition})`);
  return present.length > 0 ? sql`(${sql.join(present, sql` or `)})` : sql`1 = 0`;
}
