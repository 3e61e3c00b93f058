import { blankDraft } from "@/app/xcom-changes";
import { route } from "../../route-helpers";

export const GET = route(null, blankDraft);
