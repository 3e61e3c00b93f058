/** Which account of this machine is at the other end of a loopback connection. */

import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { isIPv4, type Socket } from "node:net";
import { endianness } from "node:os";
import { promisify } from "node:util";
import { AppError } from "@/lib/errors";

const ROOT = 0;
/** The kernel can skip a line of its table while other connections come and go. */
const LOOKS = 3;

/** As /proc/net writes an address: in hex, each group of four bytes in the machine's own order. */
function inHex(bytes: number[], port = 0): string {
  const address = Buffer.from(bytes);
  if (endianness() === "LE") address.swap32();
  return `${address.toString("hex")}:${port.toString(16).padStart(4, "0")}`.toUpperCase();
}

const zeros = (count: number) => Array<number>(count).fill(0);

/** A client may reach an IPv4 address through an IPv6 socket. The only other loopback address is `::1`. */
function spellingsOf(address = "", port?: number): { tcp?: string; tcp6: string } {
  if (!isIPv4(address)) return { tcp6: inHex([...zeros(15), 1], port) };
  const bytes = address.split(".").map(Number);
  return { tcp: inHex(bytes, port), tcp6: inHex([...zeros(10), 255, 255, ...bytes], port) };
}

/** The owner of the socket that goes `from` one address `to` another, in the text of /proc/net/tcp. */
export function ownerIn(table: string, from: string, to: string): number | undefined {
  const [, uid, inode] =
    new RegExp(String.raw`: ${from} ${to}(?: +\S+){4} +(\d+) +\S+ +(\d+)`).exec(table) ?? [];
  // A socket that its process has closed is listed as root's, with no inode.
  return Number(inode) > 0 ? Number(uid) : undefined;
}

async function peerByKernel(socket: Socket): Promise<number | undefined> {
  const from = spellingsOf(socket.remoteAddress, socket.remotePort);
  const to = spellingsOf(socket.localAddress, socket.localPort);
  for (let look = 0; look < LOOKS; look++) {
    for (const table of ["tcp", "tcp6"] as const) {
      const [client, server] = [from[table], to[table]];
      if (!client || !server) continue;
      const owner = ownerIn(await readFile(`/proc/net/${table}`, "latin1").catch(() => ""), client, server);
      if (owner !== undefined) return owner;
    }
  }
  return undefined;
}

/** For a system without /proc, such as macOS. It finds only a peer of this very account. */
export async function peerByLsof({
  remoteAddress = "",
  remotePort,
  localPort,
}: Socket): Promise<number | undefined> {
  const uid = process.geteuid?.();
  const listing = promisify(execFile)("lsof", ["-nP", "-Fn", "-a", `-u${uid}`, `-iTCP:${remotePort}`]);
  const { stdout } = await listing.catch(() => ({ stdout: "" }));
  const client = String.raw`^n(\[(::ffff:)?)?${RegExp.escape(remoteAddress)}\]?:${remotePort}->\S+:${localPort}$`;
  return new RegExp(client, "m").test(stdout) ? uid : undefined;
}

const peerOf = process.platform === "linux" ? peerByKernel : peerByLsof;
const peers = new WeakMap<Socket, Promise<number | undefined>>();

/** A refusal, unless the connection is of the account that runs this process, or of root. */
export async function otherAccount(socket: Socket): Promise<AppError | undefined> {
  const known = peers.get(socket) ?? peerOf(socket);
  peers.set(socket, known);
  const peer = await known;
  if (peer === ROOT || (peer !== undefined && peer === process.geteuid?.())) return undefined;
  const cause =
    peer === undefined
      ? "this connection could not be shown to be that account's"
      : "this connection is another's";
  const message = `Without sign-in, XCom Browser serves only the account that started it, and ${cause}. Start your own, or have it started with --sign-in.`;
  return new AppError("other_account", message, 403);
}
