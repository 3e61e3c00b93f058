const MB = 1_000_000;

/** A larger value is only streamed as a download. */
export const VIEW_LIMIT = 32 * MB;

/** Ends streamed JSON that passed `VIEW_LIMIT`. No JSON text holds this character. */
export const CUT_MARK = "\u0018";

/** The length at which the API cuts a value's `text`. */
export const TEXT_LIMIT = 100_000;

/** What a compressed object may expand to, even as a download. */
export const EXPANSION_LIMIT = 1000 * MB;

/** A listed value up to this size is read whole. Of a longer one, a preview takes the head and the tail. */
export const WHOLE_VALUE_BYTES = 16 * 1024;
export const HEAD_BYTES = 4096;
export const TAIL_BYTES = 256;
