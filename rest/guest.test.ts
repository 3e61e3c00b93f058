/** How the client behaves towards an Airflow that is busy, slow or behind a gateway. */

import type { ServerResponse } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { mockAirflow } from "@/test/support/mock-airflow";
import { AirflowClient } from "./client";
import { restControl } from "./control";
import { jsonBody } from "./http";
import { printedToken } from "./token-command";

async function connect(version = "3.4.1") {
  const mock = await mockAirflow(version);
  onTestFinished(mock.stop);
  const client = new AirflowClient(mock.access);
  const read = (signal?: AbortSignal) =>
    client.request(() => ({ path: ["dags"], isRead: true, signal })).then(jsonBody);
  await read();
  return { mock, client, read };
}

test("makes four calls at once, and none for a client that has left", async () => {
  const { mock, read } = await connect();
  const held: ServerResponse[] = [];
  mock.intercept = (_, response) => held.push(response) > 0;
  const left = new AbortController();
  const answers = Promise.allSettled(Array.from({ length: 12 }, () => read(left.signal)));
  await vi.waitFor(() => expect(held).toHaveLength(4));
  left.abort();
  expect(await answers).toMatchObject(Array(12).fill({ reason: { code: "cancelled" } }));
  await vi.waitFor(() => expect(held.filter(({ closed }) => closed)).toHaveLength(4));
  expect(held).toHaveLength(4);
});

test.each([
  [429, "1"],
  [503, "1"],
  [429, "date"],
])("waits as long as a %i with Retry-After %s asks", async (status, asked) => {
  const { mock, read } = await connect();
  let notBefore = 0;
  const early: number[] = [];
  mock.intercept = (_, response) => {
    if (notBefore > 0) return Date.now() < notBefore - 5 && early.push(Date.now()) < 0;
    notBefore = asked === "date" ? Math.ceil(Date.now() / 1000 + 1) * 1000 : Date.now() + 1000;
    return !!response
      .writeHead(status, { "retry-after": asked === "date" ? new Date(notBefore).toUTCString() : asked })
      .end();
  };
  expect([await read(), early]).toEqual([{}, []]);
});

test("refuses at once, and without calling, during a long pause", async () => {
  const { mock, read } = await connect();
  mock.intercept = vi.fn((_, response) => !!response.writeHead(429, { "retry-after": "600" }).end());
  for (let tries = 0; tries < 2; tries++)
    await expect(read()).rejects.toThrow(/fewer requests. Try again in (599|600) s/);
  expect(mock.intercept).toHaveBeenCalledOnce();
});

test("a change is not repeated after a 503", async () => {
  const { mock, client } = await connect();
  mock.intercept = vi.fn((_, response) => !!response.writeHead(503, { "retry-after": "0" }).end());
  await expect(restControl(client).unpause("d")).rejects.toMatchObject({ code: "airflow_failed" });
  expect(mock.intercept).toHaveBeenCalledOnce();
});

test("a missing permission does not cost a sign-in at each call", async () => {
  const { mock, read } = await connect();
  mock.intercept = ({ url }, response) => url !== "/auth/token" && !!response.writeHead(403).end("{}");
  for (let tries = 0; tries < 5; tries++) await expect(read()).rejects.toThrow(/does not let admin/);
  expect(mock.tokensIssued).toBe(2);
});

test("on Airflow 2, a session that has ended is opened again, and the password serves meanwhile", async () => {
  const mock = await mockAirflow("2.11.2");
  onTestFinished(mock.stop);
  let sessions = 0;
  const sent: unknown[] = [];
  let valid = "session=1";
  mock.intercept = ({ url, method, headers: { cookie, authorization } }, response) => {
    if (url === "/login/" && method === "GET")
      return !!response.end('<input name="csrf_token" type="hidden" value="x">');
    if (url === "/login/")
      return !!response
        .writeHead(302, { location: "/home", "set-cookie": `session=${++sessions}; HttpOnly` })
        .end();
    if (url === "/api/v1/dags") sent.push(cookie ?? authorization?.slice(0, 5));
    return cookie === valid && !!response.end("{}");
  };
  const client = new AirflowClient(mock.access);
  const read = () => client.request(() => ({ path: ["dags"], isRead: true }));
  await read();
  valid = "session=2";
  await read();
  vi.setSystemTime(Date.now() + 61_000);
  onTestFinished(() => void vi.useRealTimers());
  await read();
  expect(sent).toEqual(["session=1", "session=1", "Basic", "session=1", "session=2"]);
});

test.each([
  ["echo 'Bearer abc.def'", "abc.def"],
  ["printf 'Updates are available\\r\\nabc\\r\\n'", "abc"],
])("takes the token of %s", async (command, token) => {
  expect(await printedToken(command)).toBe(token);
});

test.each([
  [
    "echo 'Run login first, password=hunter2pass' >&2; exit 3",
    "ended with status 3. Run login first, password=***",
  ],
  ["echo please log in", "must print a token"],
  ["true", "must print a token"],
])("says why %s gave no token", async (command, cause) => {
  await expect(printedToken(command)).rejects.toThrow(cause);
});
