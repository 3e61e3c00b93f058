import { route } from "../route-helpers";
import { openApiDescription } from "./description";

export const GET = route(null, openApiDescription);
