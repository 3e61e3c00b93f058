import { type MockAirflow, mockAirflow } from "./mock-airflow";

/** A mock Airflow whose one account, `admin`, may read these DAGs. `fault` answers a path differently. */
export async function mockAccounts(
  dagIds: string[],
  fault: (path: string) => [status: number, body: unknown] | undefined = () => undefined,
): Promise<MockAirflow & { calls: string[] }> {
  const mock = await mockAirflow("3.4.1");
  const calls: string[] = [];
  mock.intercept = (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "", "http://mock");
    calls.push(pathname);
    const offset = Number(searchParams.get("offset"));
    const page = dagIds.slice(offset, offset + Math.min(100, Number(searchParams.get("limit"))));
    const answer = (): [number, unknown] | undefined => {
      if (pathname === "/auth/openapi.json") return [200, { info: { title: "FAB auth manager API" } }];
      if (!pathname.startsWith("/api/v2/dags")) return undefined;
      if (!request.headers.authorization?.startsWith("Bearer token-"))
        return [403, { detail: "Invalid JWT token" }];
      if (pathname.endsWith("/dags"))
        return [200, { dags: page.map((id) => ({ dag_id: id })), total_entries: dagIds.length }];
      if (pathname.includes("/logs/")) return [404, { detail: "TaskInstance not found" }];
      if (pathname.includes("/taskInstances")) return [200, {}];
      if (pathname.endsWith("/dagRuns")) return [200, {}];
      return pathname.includes("/dagRuns/")
        ? [404, { detail: "The DagRun was not found" }]
        : [403, { detail: "Forbidden" }];
    };
    const [status, body] = fault(`${request.method} ${pathname}`) ?? answer() ?? [];
    if (status) response.writeHead(status).end(typeof body === "string" ? body : JSON.stringify(body));
    return status !== undefined;
  };
  return Object.assign(mock, { calls });
}
