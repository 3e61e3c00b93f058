import { requireControl } from "@/app/control";
import { dagForm } from "@/db/queries/dag-form";
import { runQuery } from "@/features/run/request";
import { parseQuery } from "@/lib/operations/input";
import { route } from "../../route-helpers";

const parameters = runQuery.partial({ run: true });

export const GET = route(parameters, ({ query }) => {
  requireControl();
  const { dag, run } = parseQuery(parameters, query);
  return dagForm(dag, run);
});
