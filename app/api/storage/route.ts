import { estimateStorage } from "@/db/queries/estimate-storage";
import { route } from "../route-helpers";

export const GET = route(({ signal }) => estimateStorage(signal));
