import { once } from "node:events";
import {
  createServer,
  type IncomingMessage,
  type RequestListener,
  request,
  type ServerResponse,
} from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

/** A server on loopback for the length of one test. Resolves to its address. */
export async function serveForTest(listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Hands a request on to a server of the test's own, with this in place of its Authorization header. */
export function forward(
  from: IncomingMessage,
  response: ServerResponse,
  url: string,
  authorization?: string,
): void {
  const { authorization: _, ...headers } = from.headers;
  const onward = request(
    url,
    { method: from.method, headers: { ...headers, ...(authorization && { authorization }) } },
    (answer) => answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
  );
  from.pipe(onward.on("error", () => response.destroy()));
}
