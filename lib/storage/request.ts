import { z } from "zod";
import { SAMPLE_ROWS } from "./types";

export const storageQuery = z.object({
  sample: z.coerce
    .number()
    .int()
    .min(100)
    .max(SAMPLE_ROWS.fine)
    .default(SAMPLE_ROWS.quick)
    .describe("About how many XComs to read when the table is too large to count at once"),
});
