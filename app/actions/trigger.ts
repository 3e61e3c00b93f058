"use server";

import { attempt, type Outcome } from "@/lib/errors";
import type { Submission, Triggered } from "@/lib/trigger/submission";
import { submitTrigger } from "@/lib/trigger/submit";
import { getControl } from "../control";

export async function trigger(submission: Submission): Promise<Outcome<Triggered>> {
  return attempt(async () => submitTrigger(await getControl(), submission));
}

export async function unpause(dagId: string): Promise<Outcome<void>> {
  return attempt(async () => (await getControl()).unpause(String(dagId)));
}
