import { z } from "zod";
import { switchParameter, word } from "@/lib/operations/input";

export const revealQuery = z.object({ reveal: switchParameter.describe("Leave secrets unmasked") });

export const valueQuery = revealQuery.extend({
  source: word(["row", "store"]).default("row").describe("`store` loads the object that the row refers to"),
});
