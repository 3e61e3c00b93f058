import { listXcoms } from "@/features/grid/list";
import type { ListedRow, XcomPage } from "@/features/grid/page";
import { parseGridRequest } from "@/features/grid/request";
import { xcomHistory } from "@/features/history/history";
import { historyQuery } from "@/features/history/request";
import type { History } from "@/features/history/types";
import { parseQuery } from "@/lib/operations/input";
import { type ParamChanges, withParams } from "@/lib/url";

export const requestOf = (params: ParamChanges) =>
  parseGridRequest(new URL(withParams("http://localhost/", params)).searchParams);

export const pageOf = (params: ParamChanges) => listXcoms(requestOf(params));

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

export async function historyPages(params: ParamChanges): Promise<History[]> {
  const query = new URL(withParams("http://localhost/", params)).searchParams;
  const page = await xcomHistory(parseQuery(historyQuery, query));
  return [page, ...(page.next ? await historyPages({ ...params, cursor: page.next }) : [])];
}

export const idsOf = (rows: { id: string }[]) => rows.map((row) => row.id);
