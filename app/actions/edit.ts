"use server";

import type { ChangeResult, XcomChange } from "@/lib/edit/types";
import { attempt, type Outcome } from "@/lib/errors";
import { changeXcom } from "../xcom-changes";

export async function change(wanted: XcomChange): Promise<Outcome<ChangeResult>> {
  return attempt(() => changeXcom(wanted));
}
