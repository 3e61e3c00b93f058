import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { peerByLsof } from "./peer-account";

const NOBODY = 65_534;

async function connectionBy(uid: number | undefined): Promise<Socket> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  const client = spawn("bash", ["-c", `exec cat </dev/tcp/127.0.0.1/${port}`], { uid, cwd: "/" });
  const [socket] = await once(server, "connection");
  onTestFinished(() => void [client.kill(), socket.destroy(), server.close()]);
  return socket;
}

test("lsof finds a client of this account, and not one of another", async () => {
  expect(await peerByLsof(await connectionBy(undefined))).toBe(process.geteuid?.());
  expect(await peerByLsof(await connectionBy(NOBODY))).toBeUndefined();
});
