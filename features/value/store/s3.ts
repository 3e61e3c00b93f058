import { AwsV4Signer } from "aws4fetch";
import { AppError, isAppError } from "@/lib/errors";
import type { Chunks } from "@/lib/values/stream";
import type { Location } from "./reference";

const ANSWER_TIMEOUT_MS = 15_000;

function objectUrl({ bucket, segments }: Location, region: string): string {
  const endpoint =
    process.env.AWS_ENDPOINT_URL_S3 || process.env.AWS_ENDPOINT_URL || `https://s3.${region}.amazonaws.com`;
  return [endpoint.replace(/\/+$/, ""), ...[bucket, ...segments].map(encodeURIComponent)].join("/");
}

function refusal(status: number): AppError {
  if (status === 404)
    return new AppError("object_missing", "S3 has no such object. It may have been cleaned up.", 404);
  const advice =
    status === 403
      ? "Check the AWS credentials, and that they allow s3:GetObject."
      : "Check AWS_REGION and AWS_ENDPOINT_URL.";
  return new AppError("store_unreadable", `S3 answered ${status}. ${advice}`, 502);
}

/** Credentials come from the environment alone: nothing is looked up in files or from instance metadata. */
export async function* readFromS3(location: Location): Chunks {
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey, ...env } = process.env;
  if (!accessKeyId || !secretAccessKey) {
    throw new AppError(
      "store_credentials",
      "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY to read values from S3.",
      503,
    );
  }
  const region = env.AWS_REGION || env.AWS_DEFAULT_REGION || "us-east-1";
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), ANSWER_TIMEOUT_MS);
  try {
    const credentials = { accessKeyId, secretAccessKey, sessionToken: env.AWS_SESSION_TOKEN };
    const { url, headers } = await new AwsV4Signer({
      ...credentials,
      url: objectUrl(location, region),
      service: "s3",
      region,
    }).sign();
    const response = await fetch(url, {
      headers,
      redirect: "manual",
      cache: "no-store",
      signal: abort.signal,
    });
    clearTimeout(timer);
    if (!response.ok || !response.body) throw refusal(response.status);
    yield* response.body as unknown as Chunks;
  } catch (error) {
    if (isAppError(error)) throw error;
    throw new AppError(
      "store_unreachable",
      "S3 did not answer. Check AWS_ENDPOINT_URL and the network.",
      502,
    );
  } finally {
    clearTimeout(timer);
    abort.abort();
  }
}
