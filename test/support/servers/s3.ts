import { randomBytes } from "node:crypto";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { AwsClient } from "aws4fetch";
import { findProgram, freePort, ROOT, run, startService } from "./process";

const CONDA_PREFIX = path.join(ROOT, ".cache/seaweedfs");
const PORT_FLAGS = ["master", "volume", "filer", "s3"].flatMap((part) => [
  `${part}.port`,
  `${part}.port.grpc`,
]);

async function findWeed(): Promise<string> {
  const installed = findProgram("weed", [path.join(CONDA_PREFIX, "bin")]);
  if (installed) return installed;
  const micromamba = findProgram("micromamba");
  if (!micromamba)
    throw new Error("No SeaweedFS found. Put `weed` on PATH, or install micromamba to have it fetched.");
  await run(micromamba, ["create", "-y", "-q", "-p", CONDA_PREFIX, "-c", "conda-forge", "seaweedfs"]);
  return path.join(CONDA_PREFIX, "bin/weed");
}

/** A throwaway S3 on loopback that checks signatures, with one bucket. */
export async function startS3(bucket: string) {
  const weed = await findWeed();
  const folder = await mkdtemp(path.join(tmpdir(), "xcom-s3-"));
  const [accessKey, secretKey] = ["tester", randomBytes(12).toString("hex")];
  const identity = {
    name: "tester",
    credentials: [{ accessKey, secretKey }],
    actions: ["Admin", "Read", "Write"],
  };
  await writeFile(path.join(folder, "s3.json"), JSON.stringify({ identities: [identity] }));

  const ports = await Promise.all(PORT_FLAGS.map(freePort));
  const flags = [
    ...[
      "-dir=.",
      "-ip=127.0.0.1",
      "-ip.bind=127.0.0.1",
      "-master.telemetry=false",
      "-master.volumeSizeLimitMB=16",
    ],
    ...["-volume.minFreeSpace=0", "-s3", "-s3.config=s3.json", "-s3.port.iceberg=0"],
    ...["-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock"],
    ...PORT_FLAGS.map((flag, at) => `-${flag}=${ports[at]}`),
  ];
  const logFile = path.join(folder, "server.log");
  const server = startService(weed, ["server", ...flags], { cwd: folder, logFile, stopSignal: "SIGKILL" });

  const endpoint = `http://127.0.0.1:${ports[PORT_FLAGS.indexOf("s3.port")]}`;
  const client = new AwsClient({
    accessKeyId: accessKey,
    secretAccessKey: secretKey,
    service: "s3",
    retries: 0,
  });
  const put = async (key: string, body?: Uint8Array<ArrayBuffer>) =>
    (
      await client.fetch(`${endpoint}/${key.split("/").map(encodeURIComponent).join("/")}`, {
        method: "PUT",
        body,
      })
    ).ok;
  await server.until("S3", () => put(bucket), 90_000);

  return {
    env: { AWS_ENDPOINT_URL: endpoint, AWS_ACCESS_KEY_ID: accessKey, AWS_SECRET_ACCESS_KEY: secretKey },
    put: (key: string, body: Uint8Array<ArrayBuffer>) =>
      server.until("an upload", () => put(`${bucket}/${key}`, body), 30_000),
    async stop() {
      await server.stop();
      await rm(folder, { recursive: true, force: true });
    },
  };
}
