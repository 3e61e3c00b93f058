import { listXcoms } from "@/db/queries/list-xcoms";
import { parseGridRequest } from "@/lib/grid/request";
import { route } from "../route-helpers";
import { changeRoute } from "./change-route";

export const GET = route(({ query, signal }) => listXcoms(parseGridRequest(query), signal));
export const POST = changeRoute("add");
