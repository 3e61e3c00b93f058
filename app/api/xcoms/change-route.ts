import { changeXcom } from "@/features/edit/change";
import { EDIT_LIMIT, type XcomChange } from "@/features/edit/types";
import { AppError } from "@/lib/errors";
import { type Chunks, capped, chunksOf, collect } from "@/lib/values/stream";
import { route } from "../route-helpers";

const tooLong = () => new AppError("body_too_large", "The request's body is over a megabyte.", 413);

async function jsonObject(request: Request): Promise<object> {
  const body = await collect(capped((request.body as Chunks | null) ?? chunksOf(), 4 * EDIT_LIMIT, tooLong));
  try {
    return JSON.parse(String(body));
  } catch {
    throw new AppError("bad_body", "The request's body must be a JSON object.");
  }
}

export const changeRoute = (kind: XcomChange["kind"]) =>
  route<{ id?: string }>(null, async ({ request, params }) =>
    changeXcom({ ...(await jsonObject(request)), ...params, kind }),
  );
