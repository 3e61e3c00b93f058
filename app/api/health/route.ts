import { databaseStatus } from "@/db/queries/database-status";
import { AppError, toAppError } from "@/lib/errors";
import { getConfig } from "@/lib/settings";
import { route } from "../route-helpers";

export const GET = route(null, async () => {
  await databaseStatus().catch((error) => {
    const { code, message } = toAppError(error);
    // With sign-in, this is the one answer that strangers get.
    if (getConfig().signIn) throw new AppError("unavailable", "The database cannot be read.", 503);
    throw new AppError(code, message, 503);
  });
  return { status: "ok" };
});
