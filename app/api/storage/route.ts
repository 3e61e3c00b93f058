import { estimateStorage } from "@/db/storage/estimate";
import { storageQuery } from "@/features/storage/request";
import { parseQuery } from "@/lib/operations/input";
import { route } from "../route-helpers";

export const GET = route(storageQuery, ({ query, signal }) =>
  estimateStorage(parseQuery(storageQuery, query).sample, signal),
);
