import * as fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { Failures } from "@/rest/accounts/failures";
import { recent, TRUSTED_MS } from "@/rest/accounts/recent";
import { credentialsInForm, credentialsInHeader, localPath } from "./form";
import { SessionCookies } from "./session";

afterEach(() => vi.useRealTimers());

const SECRET = "s".repeat(32);
const asHeader = (cookies: string[]) => cookies.map((cookie) => cookie.split(";")[0]).join("; ");

test("a session opens only unchanged, in time, and with the same secret and Airflow", async () => {
  const cookies = new SessionCookies(SECRET, "http://airflow");
  const session = { name: "ana", credentials: { username: "ana", password: "hunter2" } };
  const written = await cookies.write(session, true);
  expect(written[0]).toMatch(/^__Host-.*HttpOnly; Secure; SameSite=Lax$/);
  const header = asHeader(written);
  expect(await new SessionCookies(SECRET, "http://airflow").read(header, true)).toMatchObject(session);
  for (const part of header.split(/[.=;]/))
    expect(Buffer.from(part, "base64url").includes("hunter2")).toBe(false);

  expect(await new SessionCookies(`${SECRET}x`, "http://airflow").read(header, true)).toBeUndefined();
  expect(await new SessionCookies(SECRET, "http://other").read(header, true)).toBeUndefined();
  expect(await cookies.read(header.replace("..", "..A"), true)).toBeUndefined();
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 12.1 * 3600_000 });
  expect(await cookies.read(header, true)).toBeUndefined();
});

test("a session that has ended refuses its copies, but not the next session of that person", async () => {
  const cookies = new SessionCookies(SECRET, "http://airflow");
  const start = async () =>
    asHeader(await cookies.write({ name: "ana", credentials: { token: "t" } }, false));
  const [first, second] = [await start(), await start()];
  (await cookies.read(first, false))?.end();
  expect(await cookies.read(first, false)).toBeUndefined();
  expect((await cookies.read(second, false))?.hasEnded()).toBe(false);
});

test("a long token is spread over cookies that a browser keeps", async () => {
  const cookies = new SessionCookies(SECRET, "http://airflow");
  const sessionOf = (length: number) => ({ name: "Token", credentials: { token: "t".repeat(length) } });
  const written = await cookies.write(sessionOf(8192), false);
  for (const cookie of written) expect(cookie.length).toBeLessThan(4096);
  expect(await cookies.read(asHeader(written), false)).toMatchObject(sessionOf(8192));
  await expect(cookies.write(sessionOf(9000), false)).rejects.toMatchObject({ code: "token_too_long" });
});

test("signing in never leads to another site", async () => {
  expect(localPath("/?dag=a&run=b%2Bc")).toBe("/?dag=a&run=b%2Bc");
  const pieces = fc.constantFrom(
    "/",
    "\\",
    ".",
    "..",
    "\t",
    "\n",
    "@",
    ":",
    "https:",
    "example.com",
    "%2f",
    "한",
  );
  await fc.assert(
    fc.property(fc.array(pieces), (parts) => {
      const path = localPath(parts.join(""));
      expect(path).toMatch(/^\/[!-~]*$/);
      expect(new URL(path, "https://own.test").origin).toBe("https://own.test");
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("reads credentials as people type and paste them", () => {
  const form = (fields: Record<string, string>) => credentialsInForm(new URLSearchParams(fields));
  expect(form({ token: ' Bearer "a.b\r\n.c" ' })).toEqual({ token: "a.b.c" });
  expect(form({ username: " ana ", password: " p " })).toEqual({ username: "ana", password: " p " });
  expect(() => form({ token: '{"access_token": "a"}' })).toThrow(/only the value/);
  expect(() => form({ username: "ana" })).toThrow(/password/);
  const basic = `basic ${Buffer.from("ana:p:한").toString("base64")}`;
  expect(credentialsInHeader(basic)).toEqual({ username: "ana", password: "p:한" });
});

test("failures are limited by name and address, and successes do not count", () => {
  const failures = new Failures();
  for (let count = 0; count < 100; count++) failures.begin("a", "ana")();
  for (let count = 0; count < 5; count++) failures.begin("a", "ana");
  expect(() => failures.begin("a", "ANA")).toThrow(/Try again in 5 min/);
  for (let count = 0; count < 15; count++) failures.begin("a");
  expect(() => failures.begin("a", "other")).toThrow(/Too many/);
  for (let count = 0; count < 45; count++) failures.begin(`b${count}`, "ana");
  expect(() => failures.begin("c", "ana")).toThrow(/Too many/);
});

test("an answer is renewed ahead of time, and never used when old or after a failure", async () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  const asked: { resolve(value: number): void; reject(error: Error): void }[] = [];
  const answer = recent(() => new Promise<number>((resolve, reject) => asked.push({ resolve, reject })));
  const first = [answer(), answer()];
  asked[0]?.resolve(1);
  expect([await Promise.all(first), asked.length]).toEqual([[1, 1], 1]);

  vi.advanceTimersByTime(TRUSTED_MS - 1);
  expect([await answer(), asked.length]).toEqual([1, 2]);
  vi.advanceTimersByTime(1);
  const late = answer();
  asked[1]?.reject(new Error("down"));
  await expect(late).rejects.toThrow("down");
  const again = answer();
  asked[2]?.resolve(3);
  expect(await again).toBe(3);
});
