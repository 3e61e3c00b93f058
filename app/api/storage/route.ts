import { estimateStorage } from "@/db/queries/estimate-storage";
import { parseQuery } from "@/lib/query";
import { storageQuery } from "@/lib/storage/request";
import { route } from "../route-helpers";

export const GET = route(storageQuery, ({ query, signal }) =>
  estimateStorage(parseQuery(storageQuery, query).sample, signal),
);
