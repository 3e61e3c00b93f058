import { AwsV4Signer } from "aws4fetch";
import { AppError } from "./errors";
import { remembered } from "./remembered";

interface AwsRequest {
  /** As signatures name it, and as `AWS_ENDPOINT_URL_…` does. */
  service: { signing: string; id: string };
  defaultEndpoint(region: string): string;
  segments: string[];
  method?: string;
}

/** Variables, profiles, single sign-on, a credential process and roles. It renews what expires. */
const chainFor = remembered(async (_environment: unknown) =>
  (await import("@aws-sdk/credential-provider-node")).defaultProvider({ ignoreCache: true }),
);

async function regionOfProfile(): Promise<string | undefined> {
  const { getProfileName, parseKnownFiles } = await import("@smithy/shared-ini-file-loader");
  return (await parseKnownFiles({}))[getProfileName({})]?.region;
}

/** The address and headers of a request, signed with whatever AWS's usual chain finds. */
export async function signedForAws({ service, defaultEndpoint, segments, method }: AwsRequest) {
  const { env } = process;
  const chain = await chainFor(Object.entries(env).filter(([name]) => name.startsWith("AWS_")));
  const credentials = await chain().catch((error: Error) => {
    const message = `AWS gave no credentials: ${error.message.replace(/\.?$/, ".")} Set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.`;
    throw new AppError("aws_credentials", message, 503);
  });
  const region = env.AWS_REGION || env.AWS_DEFAULT_REGION || (await regionOfProfile()) || "us-east-1";
  const endpoint = env[`AWS_ENDPOINT_URL_${service.id}`] || env.AWS_ENDPOINT_URL || defaultEndpoint(region);
  const url = [endpoint.replace(/\/+$/, ""), ...segments.map(encodeURIComponent)].join("/");
  const { headers } = await new AwsV4Signer({
    ...credentials,
    url,
    method,
    region,
    service: service.signing,
  }).sign();
  return { url, headers, region };
}
