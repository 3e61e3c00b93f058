import type { z } from "zod";
import type { Diff } from "@/lib/diff/types";
import type { Outcome } from "@/lib/errors";
import type { xcomChange } from "./request";

/** The largest value that can be written. Server actions take a megabyte, and escapes lengthen text. */
export const EDIT_LIMIT = 256 * 1024;

export type XcomChange = z.input<typeof xcomChange>;

/** What an editor starts from. */
export interface Draft {
  /** Names the value as it is now. A change that carries an older one is refused. */
  version: string;
  /** Why it cannot be edited or deleted; null where it can. */
  refusals: { edit: string | null; delete: string | null };
  /** One masked line. */
  preview: string;
  /** Its JSON. Null when it cannot be edited, or holds secrets that have not been revealed. */
  text: string | null;
}

/** What a form for a new XCom starts from. */
export interface BlankDraft {
  refusal: string | null;
  hasLoops: boolean;
}

export interface ChangeResult {
  /** False for a preview. */
  done: boolean;
  /** Of the XCom, once it exists. */
  id: string | null;
  diff: Diff;
}

export type ChangeAction = (change: XcomChange) => Promise<Outcome<ChangeResult>>;
