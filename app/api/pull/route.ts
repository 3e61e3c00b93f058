import { route } from "@/app/api/route-helpers";
import { answerPull } from "@/app/pull/answer";
import { findCaller } from "@/db/queries/pull-facts";
import { parseTaskQuery } from "@/lib/flow/request";
import { parsePullQuery, pullQuery } from "@/lib/pull/request";

export const GET = route(pullQuery, async ({ query }) =>
  answerPull(await findCaller(parseTaskQuery(query)), parsePullQuery(query)),
);
