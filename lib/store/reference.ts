import { isAbsolute } from "node:path";

/** Where an object is. A folder store has no bucket, and its path is absolute. */
export interface Location {
  scheme: string;
  bucket: string;
  segments: string[];
}

const URL_PARTS = /^([a-z][a-z\d+.-]*):\/\/(?:[^/@]*@)?([^/]*)(.*)$/is;
const SCHEME_ALIASES: Record<string, string> = { local: "file", s3a: "s3", s3n: "s3" };

/** Airflow writes paths without percent-encoding, and may put a connection id before the bucket. */
function parseLocation(text: string): Location | null {
  const [, spelled = "file", host = "", path = text] = URL_PARTS.exec(text) ?? [];
  if (path === text && !isAbsolute(text)) return null;
  const scheme = SCHEME_ALIASES[spelled.toLowerCase()] ?? spelled.toLowerCase();
  const segments = path.split("/").filter((segment) => segment !== "");
  return { scheme, bucket: scheme === "file" ? "" : host, segments };
}

export interface StoredObject extends Location {
  /** How many of the segments are the store's own. */
  baseLength: number;
}

/** The object that a string names, if it lies under the store's base. Any task can push such a string. */
export function locateInStore(text: string, store: string | undefined): StoredObject | null {
  const base = store ? parseLocation(store.trim()) : null;
  const target = URL_PARTS.test(text) ? parseLocation(text) : null;
  if (!base || !target || target.scheme !== base.scheme || target.bucket !== base.bucket) return null;
  const baseLength = base.segments.length;
  const below = target.segments.slice(baseLength);
  const inside = below.length > 0 && base.segments.every((segment, at) => segment === target.segments[at]);
  const climbs = below.some((segment) => /^\.\.?$|[\\\0]/.test(segment));
  return inside && !climbs ? { ...target, baseLength } : null;
}
