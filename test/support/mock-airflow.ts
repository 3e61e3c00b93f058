import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { AirflowAccess } from "@/rest/sign-in";

/** Just enough of Airflow's REST API to stage the faults that a real one will not show on demand. */
export interface MockAirflow {
  access: AirflowAccess;
  version: string;
  /** The body of each trigger that arrived. */
  triggers: string[];
  tokensIssued: number;
  /** Makes the run, but never answers. */
  loseTriggerAnswers: boolean;
  /** Called once the run is made, before the answer. */
  afterTrigger?: (request: IncomingMessage) => void;
  /** Returning true takes the request over. */
  intercept?: (request: IncomingMessage, response: ServerResponse) => boolean;
  refuseToken(status: number): void;
  stop(): Promise<void>;
}

export async function mockAirflow(version: string, prefix = ""): Promise<MockAirflow> {
  const runs = new Set<string>();
  let token: string | undefined;
  let tokenRefusal = 401;

  async function answer(request: IncomingMessage): Promise<[number, unknown] | undefined> {
    const body = await text(request);
    const path = request.url?.split("?")[0] ?? "";
    const two = mock.version.startsWith("2");
    const api = `${prefix}/api/${two ? "v1" : "v2"}/`;
    if (!two && path === `${prefix}/auth/token`) {
      if (JSON.parse(body || "{}").password !== "right") return [401, { detail: "Invalid credentials" }];
      token = `token-${++mock.tokensIssued}`;
      return [201, { access_token: token }];
    }
    if (!path.startsWith(api)) return [404, { detail: "Not Found" }];
    if (path === `${api}version`) return [200, { version: mock.version }];
    const expected = two ? `Basic ${btoa("admin:right")}` : `Bearer ${token}`;
    if (request.headers.authorization !== expected) return [tokenRefusal, { detail: "Unauthorized" }];
    const runId = path.slice(api.length).split("/")[3];
    if (runId) return runs.has(decodeURIComponent(runId)) ? [200, {}] : [404, { detail: "No such run" }];
    if (request.method !== "POST") return [200, {}];
    mock.triggers.push(body);
    const { dag_run_id } = JSON.parse(body);
    if (runs.has(dag_run_id)) {
      return [409, { detail: { reason: "Unique constraint violation", statement: "INSERT INTO dag_run" } }];
    }
    runs.add(dag_run_id);
    mock.afterTrigger?.(request);
    return mock.loseTriggerAnswers ? undefined : [200, { dag_run_id }];
  }

  const server = createServer(async (request, response) => {
    if (mock.intercept?.(request, response)) return;
    const [status, body] = (await answer(request)) ?? [];
    if (status) response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  const mock: MockAirflow = {
    access: { url: `http://127.0.0.1:${port}${prefix}`, username: "admin", password: "right" },
    version,
    triggers: [],
    tokensIssued: 0,
    loseTriggerAnswers: false,
    refuseToken(status) {
      token = undefined;
      tokenRefusal = status;
    },
    async stop() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  return mock;
}
