import { isAbsolute } from "node:path";

/** Where an object is. A folder store has no bucket, and its path is absolute. */
export interface Location {
  scheme: string;
  bucket: string;
  segments: string[];
}

const URL_PARTS = /^([a-z][a-z\d+.-]*):\/\/(?:[^/@]*@)?([^/]*)(.*)$/is;
const SCHEME_ALIASES: Record<string, string> = { local: "file", s3a: "s3", s3n: "s3", gcs: "gs" };
const UUID = /^(ti-)?[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}(\.\w+)?$/;
/** Below its base, Airflow makes folders for the DAG, the run and the task. */
const FOLDERS = 3;

/** Airflow writes paths without percent-encoding, and may put a connection id before the bucket. */
function parseLocation(text: string): Location & { relative: boolean } {
  const [, spelled = "file", host = "", path = text] = URL_PARTS.exec(text) ?? [];
  const scheme = SCHEME_ALIASES[spelled.toLowerCase()] ?? spelled.toLowerCase();
  const partsOf = (text: string) => text.split("/").filter((segment) => segment !== "");
  if (scheme !== "file") return { scheme, bucket: host, segments: partsOf(path), relative: false };
  // To Airflow, `file://xcoms` names no host but a folder.
  return { scheme, bucket: "", segments: partsOf(host + path), relative: !isAbsolute(host + path) };
}

export interface StoredObject extends Location {
  /** How many of the segments are the store's own. */
  baseLength: number;
}

/**
 * Airflow resolves a relative base against each worker's own folder, and stores the whole path. That folder is not
 * known here, so the path must end in the base and then in exactly what the backend makes.
 */
function resolvedBase(relative: string[], target: string[]): string[] | undefined {
  const own = relative.filter((segment) => segment !== "." && segment !== ".." && segment !== "~");
  const length = target.findLastIndex((segment) => UUID.test(segment)) - FOLDERS;
  const fits = length >= own.length && target.length - length <= FOLDERS + 2 && !target.includes("..");
  return fits && own.length > 0 ? [...target.slice(0, length - own.length), ...own] : undefined;
}

/** The object that a string names, if it lies under the store's base. Any task can push such a string. */
export function locateInStore(text: string, store: string | undefined): StoredObject | null {
  if (!store || !URL_PARTS.test(text)) return null;
  const base = parseLocation(store.trim());
  const { relative, ...target } = parseLocation(text);
  if (relative || target.scheme !== base.scheme || target.bucket !== base.bucket) return null;
  const segments = base.relative ? resolvedBase(base.segments, target.segments) : base.segments;
  if (!segments) return null;
  const below = target.segments.slice(segments.length);
  const inside = below.length > 0 && segments.every((segment, at) => segment === target.segments[at]);
  const climbs = below.some((segment) => /^\.\.?$|[\\\0]/.test(segment));
  return inside && !climbs ? { ...target, baseLength: segments.length } : null;
}
