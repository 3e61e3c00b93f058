/** Stand-ins on loopback, with made-up credentials. `s3.server.test.ts` has a server that checks signatures. */

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, expect, test, vi } from "vitest";
import { serveForTest } from "@/test/support/servers/http";
import { loadText } from "./fixtures/objects";

const folder = mkdtempSync(join(tmpdir(), "xcom-bucket-"));
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => void vi.unstubAllEnvs());

function file(name: string, content: string): string {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

test("S3 is read with the role that a profile assumes", async () => {
  const endpoint = await serveForTest(({ method, url, headers }, response) => {
    const credentials =
      "<AccessKeyId>of-role</AccessKeyId><SecretAccessKey>x</SecretAccessKey><SessionToken>t</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration>";
    if (method === "POST")
      response.end(
        `<AssumeRoleResponse><AssumeRoleResult><Credentials>${credentials}</Credentials></AssumeRoleResult></AssumeRoleResponse>`,
      );
    else
      response.end(
        JSON.stringify(
          [url, /Credential=([\w-]+)\/\d+\/([\w-]+)/.exec(`${headers.authorization}`)?.slice(1)].join(),
        ),
      );
  });
  const profiles = `[profile own]\naws_access_key_id = made-up\naws_secret_access_key = made-up
[profile reader]\nregion = eu-north-1\nsource_profile = own\nrole_arn = arn:aws:iam::000000000000:role/reader`;
  vi.stubEnv("AWS_CONFIG_FILE", file("config", profiles)).stubEnv("AWS_PROFILE", "reader");
  vi.stubEnv("AWS_ENDPOINT_URL", endpoint).stubEnv("AWS_ENDPOINT_URL_STS", endpoint);
  expect(await loadText("s3://xcoms/base/a b", "s3://xcoms/base")).toBe(
    '"/xcoms/base/a%20b,of-role,eu-north-1"',
  );
});

test("Cloud Storage is read with the application's default credentials", async () => {
  const endpoint = await serveForTest(({ url, headers }, response) => {
    response.setHeader("content-type", "application/json");
    if (url === "/token") return void response.end('{"access_token": "made-up", "expires_in": 3600}');
    const isThere = url === "/storage/v1/b/xcoms/o/base%2Fa%2Bb?alt=media";
    response.writeHead(headers.authorization !== "Bearer made-up" ? 401 : isThere ? 200 : 404).end("[1.0]");
  });
  vi.stubEnv("STORAGE_EMULATOR_HOST", endpoint);
  const load = (name: string) => loadText(`gs://google_cloud_default@xcoms/base/${name}`, "gcs://xcoms/base");
  await expect(load("a+b")).rejects.toThrow(/GOOGLE_APPLICATION_CREDENTIALS/);

  const account = {
    type: "external_account",
    audience: "made-up",
    subject_token_type: "urn:ietf:params:oauth:token-type:jwt",
    token_url: `${endpoint}/token`,
    credential_source: { file: file("subject", "made-up") },
  };
  vi.stubEnv("GOOGLE_APPLICATION_CREDENTIALS", file("google.json", JSON.stringify(account)));
  expect(await load("a+b")).toBe("[1.0]");
  await expect(load("gone")).rejects.toThrow(/Cloud Storage has no such object/);
});
