/** The source that a contract runs on. Where they may differ, `parity.ts` says how. */
export type Via = "database" | "api";

/** Airflow 2 loads each value to list it, and fails on the recorded pickles. */
export const isListable = ({ dagId }: { dagId: string }) => dagId !== "pickled_values";

/** Whether a row of this recording is one that the source gives. */
export const givenBy = (via: Via) => (row: { dagId: string }) => via === "database" || isListable(row);
