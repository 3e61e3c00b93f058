"use server";

import { changeXcom } from "@/features/edit/change";
import type { ChangeResult, XcomChange } from "@/features/edit/types";
import { attempt, type Outcome } from "@/lib/errors";

export async function change(wanted: XcomChange): Promise<Outcome<ChangeResult>> {
  return attempt(() => changeXcom(wanted));
}
