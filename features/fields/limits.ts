export const MAX_RUNS = 200;
export const MAX_VALUE_BYTES = 64 * 1024;
export const MAX_XCOMS_PER_RUN = 1000;
/** Of all the runs that are read together. */
export const MAX_XCOMS = 50_000;
export const MAX_BYTES = 16 * 2 ** 20;
export const MAX_FIELDS = 2000;
export const MAX_FIELDS_PER_OBJECT = 100;
export const MAX_DEPTH = 4;
export const MAX_COLUMNS = 30;
