import { listXcoms } from "@/features/grid/list";
import { gridQuery, parseGridRequest } from "@/features/grid/request";
import { route } from "../route-helpers";
import { changeRoute } from "./change-route";

export const GET = route(gridQuery, ({ query, signal }) => listXcoms(parseGridRequest(query), signal));
export const POST = changeRoute("add");
