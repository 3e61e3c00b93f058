import { z } from "zod";
import { requireControl } from "@/app/control";
import { MAX_LISTED_DAGS, triggerableDags } from "@/db/queries/triggerable-dags";
import { parseQuery } from "@/lib/operations/input";
import { route } from "../../route-helpers";

const parameters = z.object({ has: z.string().trim().max(250).optional() });

export const GET = route(parameters, async ({ query }) => {
  requireControl();
  const dags = await triggerableDags(parseQuery(parameters, query));
  return { dags, more: dags.length === MAX_LISTED_DAGS };
});
