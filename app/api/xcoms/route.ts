import { listXcoms } from "@/db/queries/list-xcoms";
import { gridQuery, parseGridRequest } from "@/lib/grid/request";
import { route } from "../route-helpers";
import { changeRoute } from "./change-route";

export const GET = route(gridQuery, ({ query, signal }) => listXcoms(parseGridRequest(query), signal));
export const POST = changeRoute("add");
