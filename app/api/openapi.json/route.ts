import { openApiDescription } from "@/features/api/openapi";
import { route } from "../route-helpers";

export const GET = route(null, openApiDescription);
