import { route } from "@/app/api/route-helpers";
import { answerPull } from "@/app/pull/answer";
import { findCaller } from "@/features/pull/facts";
import { parsePullQuery, pullQuery } from "@/features/pull/request";
import { parseTaskQuery } from "@/features/run/request";

export const GET = route(pullQuery, async ({ query }) =>
  answerPull(await findCaller(parseTaskQuery(query)), parsePullQuery(query)),
);
