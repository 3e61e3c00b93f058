import "server-only";
import { z } from "zod";
import { AppError, attempt } from "@/lib/errors";
import { operation } from "@/lib/operations/operation";

export const health = operation({
  route: "GET /api/health",
  summary: "200 when XComs can be read, else 503",
  needs: "nothing",
  input: z.object({}),
  output: z.object({ status: z.literal("ok") }),
  async run({ source, settings }) {
    const status = await attempt(() => source.status(false));
    if (status.ok) return { status: "ok" } as const;
    // With sign-in, this is the one answer that strangers get.
    if (settings.signIn) throw new AppError("unavailable", "XComs cannot be read.", 503);
    throw new AppError(status.error.code, status.error.message, 503);
  },
});
