import { findXcom } from "@/db/queries/find-xcom";
import { route } from "../../../route-helpers";

export const GET = route<{ id: string }>(null, ({ params }) => findXcom(params.id));
