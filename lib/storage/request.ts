import { z } from "zod";
import { wholeNumber } from "../query";
import { SAMPLE_ROWS } from "./types";

export const storageQuery = z.object({
  sample: wholeNumber(100, SAMPLE_ROWS.fine)
    .default(SAMPLE_ROWS.quick)
    .describe("About how many XComs to read when the table is too large to count at once"),
});
