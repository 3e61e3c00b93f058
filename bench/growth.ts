/** The product against itself: the same requests on a small table and on larger ones. */
import { drain, duration, inTurn, ratio, request, table, withSpread } from "./measure";
import { flatRequests } from "./scenarios";
import type { Site } from "./site";

const WARM_UP_REQUESTS = 40;

export async function benchGrowth(sites: Site[], rounds: number): Promise<void> {
  for (const site of sites)
    for (let n = 0; n < WARM_UP_REQUESTS; n++) await drain(site.url("/", { limit: 49 }));
  const requests = await Promise.all(sites.map(flatRequests));
  const [{ fixture, shape } = { fixture: "", shape: "" }] = sites;
  const largest = sites.at(-1)?.label;
  const row = table(
    `${fixture}, ${shape} data`,
    "Request",
    ...sites.map((site) => `API, ${site.label}`),
    `First at ${largest}`,
    "Growth",
    `Page, ${largest}`,
    "Growth",
  );
  for (const name of Object.keys(requests[0] ?? {})) {
    const measure = (kind: "api" | "page") =>
      inTurn(
        requests.flatMap((ofSite) => ofSite[name]?.[kind] ?? []).map((url) => request(url)),
        rounds,
        4000,
      );
    const [api, page] = [await measure("api"), await measure("page")];
    const growth = (timings: typeof api) =>
      timings[0] ? ratio(timings.at(-1)?.median ?? 0, timings[0].median) : "";
    const last = page.at(-1);
    row(
      name,
      ...(api.length > 0 ? api.map(withSpread) : sites.map(() => "")),
      duration((api.at(-1) ?? last)?.first ?? 0),
      growth(api),
      last ? withSpread(last) : "",
      growth(page),
    );
  }
}
