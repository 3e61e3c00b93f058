import type { ListedRow, XcomPage } from "@/features/grid/models";
import { listXcoms } from "@/features/grid/operations";
import type { ValueHistory } from "@/features/history/models";
import { xcomHistory } from "@/features/history/operations";
import type { ParamChanges } from "@/lib/url";
import { call } from "./context";

export const pageOf = (params: ParamChanges) => call(listXcoms, params);

/** Follows `next`, or `previous`, to the end. Pages come in the grid's order either way. */
export async function pagesOf(params: ParamChanges, way: "next" | "previous" = "next"): Promise<XcomPage[]> {
  const pages = [await pageOf(params)];
  for (let cursor = pages[0]?.[way]; cursor; cursor = pages.at(-1)?.[way])
    pages.push(await pageOf({ ...params, cursor }));
  return way === "next" ? pages : pages.reverse();
}

export async function rowsOf(params: ParamChanges = {}): Promise<ListedRow[]> {
  return (await pagesOf({ limit: 1000, ...params })).flatMap((page) => page.rows);
}

export async function historyPages(params: ParamChanges): Promise<ValueHistory[]> {
  const page = await call(xcomHistory, params);
  return [page, ...(page.next ? await historyPages({ ...params, cursor: page.next }) : [])];
}

export const idsOf = (rows: { id: string }[]) => rows.map((row) => row.id);
