import { signedForAws } from "@/lib/aws";
import { AppError, isAppError } from "@/lib/errors";
import { remembered } from "@/lib/remembered";
import type { Chunks } from "@/lib/values/stream";
import type { Location } from "./reference";

const ANSWER_TIMEOUT_MS = 15_000;

interface Service {
  name: string;
  request(location: Location): Promise<{ url: string; headers: Headers }>;
  /** What to check when it forbids the read, and when it fails in another way. */
  advice: { forbidden: string; otherwise: string };
}

const googleAuth = remembered(async (_file?: string) => {
  const { GoogleAuth } = await import("google-auth-library");
  // Reading needs no project, and without one named the library goes looking for it.
  return new GoogleAuth({
    scopes: "https://www.googleapis.com/auth/devstorage.read_only",
    projectId: "none",
  });
});

function noGoogleCredentials(): never {
  const message =
    "Google gave no credentials. Run `gcloud auth application-default login`, or set GOOGLE_APPLICATION_CREDENTIALS.";
  throw new AppError("store_credentials", message, 503);
}

export const BUCKET_SERVICES = new Map<string, Service>(
  Object.entries({
    s3: {
      name: "S3",
      request: ({ bucket, segments }: Location) =>
        signedForAws({
          service: { signing: "s3", id: "S3" },
          defaultEndpoint: (region) => `https://s3.${region}.amazonaws.com`,
          segments: [bucket, ...segments],
        }),
      advice: {
        forbidden: "Check the AWS credentials, and that they allow s3:GetObject.",
        otherwise: "Check AWS_REGION, AWS_ENDPOINT_URL and the network.",
      },
    },
    gs: {
      name: "Cloud Storage",
      async request({ bucket, segments }: Location) {
        const { STORAGE_EMULATOR_HOST, GOOGLE_APPLICATION_CREDENTIALS } = process.env;
        const [name, object] = [bucket, segments.join("/")].map(encodeURIComponent);
        const url = `${STORAGE_EMULATOR_HOST || "https://storage.googleapis.com"}/storage/v1/b/${name}/o/${object}?alt=media`;
        const auth = await googleAuth(GOOGLE_APPLICATION_CREDENTIALS);
        return { url, headers: await auth.getRequestHeaders().catch(noGoogleCredentials) };
      },
      advice: {
        forbidden: "Check the Google credentials, and that they allow storage.objects.get.",
        otherwise: "Check the network.",
      },
    },
  }),
);

function refusal({ name, advice }: Service, status: number): AppError {
  if (status === 404)
    return new AppError("object_missing", `${name} has no such object. It may have been cleaned up.`, 404);
  const next = status === 401 || status === 403 ? advice.forbidden : advice.otherwise;
  return new AppError("store_unreadable", `${name} answered ${status}. ${next}`, 502);
}

export async function* readFromBucket(service: Service, location: Location): Chunks {
  const { url, headers } = await service.request(location);
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), ANSWER_TIMEOUT_MS);
  try {
    const response = await fetch(url, {
      headers,
      redirect: "manual",
      cache: "no-store",
      signal: abort.signal,
    });
    clearTimeout(timer);
    if (!response.ok || !response.body) throw refusal(service, response.status);
    yield* response.body as unknown as Chunks;
  } catch (error) {
    if (isAppError(error)) throw error;
    throw new AppError(
      "store_unreachable",
      `${service.name} did not answer. ${service.advice.otherwise}`,
      502,
    );
  } finally {
    clearTimeout(timer);
    abort.abort();
  }
}
