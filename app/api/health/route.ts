import { databaseStatus } from "@/db/queries/database-status";
import { AppError, toAppError } from "@/lib/errors";
import { route } from "../route-helpers";

export const GET = route(async () => {
  await databaseStatus().catch((error) => {
    const { code, message } = toAppError(error);
    throw new AppError(code, message, 503);
  });
  return { status: "ok" };
});
