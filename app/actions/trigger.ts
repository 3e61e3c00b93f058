"use server";

import type { Submission, Triggered } from "@/features/trigger/submission";
import { submitTrigger } from "@/features/trigger/submit";
import { attempt, type Outcome } from "@/lib/errors";
import { getControl } from "../control";

export async function trigger(submission: Submission): Promise<Outcome<Triggered>> {
  return attempt(async () => submitTrigger(await getControl(), submission));
}

export async function unpause(dagId: string): Promise<Outcome<void>> {
  return attempt(async () => (await getControl()).unpause(String(dagId)));
}
