import type { z } from "zod";

/** JSON as one opaque word that is safe in a URL. */
export const toToken = (value: unknown) => Buffer.from(JSON.stringify(value)).toString("base64url");

export function fromToken<T>(schema: z.ZodType<T>, token: string): T | undefined {
  try {
    return schema.parse(JSON.parse(Buffer.from(token, "base64url").toString()));
  } catch {
    return undefined;
  }
}
