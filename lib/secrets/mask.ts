export const MASK = "***";

/** For searching: text of the same length in which no mask can be found. No query may hold a NUL. */
export const withoutMasks = (masked: string) => masked.replaceAll(MASK, "\0".repeat(MASK.length));
