import { isAppError } from "@/lib/errors";

/** For parts that need rights of their own: the answer, or why it was not had. The page does without them. */
export async function unlessDenied<T>(
  work: Promise<T>,
  what = "",
  tables = "",
): Promise<{ value?: T; unseen?: string }> {
  try {
    return { value: await work };
  } catch (error) {
    if (!isAppError(error) || error.code === "cancelled") throw error;
    const grant = `The database user needs: \`grant select on ${tables} to <user>\`.`;
    return {
      unseen: `${what} was not read. ${error.code === "database_permission" ? grant : error.message}`,
    };
  }
}
