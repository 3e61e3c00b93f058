import { z } from "zod";
import { SAMPLE_ROWS } from "@/lib/airflow/storage";
import { wholeNumber } from "@/lib/operations/input";

export const storageQuery = z.object({
  sample: wholeNumber(100, SAMPLE_ROWS.fine)
    .default(SAMPLE_ROWS.quick)
    .describe("About how many XComs to read when the table is too large to count at once"),
});
