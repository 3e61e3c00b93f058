import { afterAll, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { startS3 } from "@/test/support/servers/s3";
import { loadText, OBJECT_TEXT, OBJECTS } from "./fixtures/objects";

const STORE = "s3://aws_default@xcoms/base";
const KEY = "base/dag/manual__2024-01-02T03:04:05+00:00/과제 #1?/value";

let s3: Awaited<ReturnType<typeof startS3>>;

beforeAll(async () => {
  s3 = await startS3("xcoms");
  for (const { suffix, bytes } of OBJECTS) await s3.put(KEY + suffix, bytes);
});
beforeEach(() => {
  for (const [name, value] of Object.entries({ ...s3.env, AWS_ENDPOINT_URL_S3: "", AWS_SESSION_TOKEN: "" }))
    vi.stubEnv(name, value);
});
afterAll(() => s3.stop());

test.each(OBJECTS)("loads an object with suffix '$suffix'", async ({ suffix }) => {
  expect(await loadText(`s3://aws_default@xcoms/${KEY}${suffix}`, STORE)).toBe(OBJECT_TEXT);
});

test("a missing object, a wrong key and no key each say so", async () => {
  await expect(loadText("s3://xcoms/base/gone.gz", STORE)).rejects.toThrow(/no such object/);
  vi.stubEnv("AWS_SECRET_ACCESS_KEY", "wrong");
  await expect(loadText(`s3://xcoms/${KEY}`, STORE)).rejects.toThrow(/403. Check the AWS credentials/);
  vi.stubEnv("AWS_SECRET_ACCESS_KEY", "");
  await expect(loadText(`s3://xcoms/${KEY}`, STORE)).rejects.toThrow(
    /gave no credentials.*AWS_ACCESS_KEY_ID/,
  );
});
