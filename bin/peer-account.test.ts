import { expect, test } from "vitest";
import { ownerIn } from "./peer-account";

const line = (from: string, to: string, uid: number, inode: number) =>
  `  12: ${from} ${to} 01 00000000:00000000 00:00000000 00000000  ${uid}        0 ${inode} 1 0000000000000000 20 4\n`;
const [CLIENT, SERVER] = ["0100007F:D431", "0100007F:0BB8"];

test("the owner is that of the client's end, not the server's", () => {
  expect(ownerIn(line(SERVER, CLIENT, 1000, 51) + line(CLIENT, SERVER, 1001, 52), CLIENT, SERVER)).toBe(1001);
});

test("a client that has sent its request and closed does not pass for root", () => {
  expect(ownerIn(line(CLIENT, SERVER, 0, 0), CLIENT, SERVER)).toBeUndefined();
});
