import { createInterface } from "node:readline/promises";
import { Writable } from "node:stream";
import { AppError } from "@/lib/errors";
import type { Problem } from "@/lib/problem";
import { pastedToken } from "@/lib/text/pasted-token";
import { checkAirflow } from "@/rest/check";
import { AirflowClient } from "@/rest/client";
import { webLogin } from "@/rest/mwaa";
import type { AirflowAccess } from "@/rest/sign-in";
import { hasCredentials } from "@/rest/sign-in";

const MAX_TRIES = 3;

/** On standard error, and without showing what is typed for a secret. */
async function ask(question: string, isSecret = false): Promise<string> {
  const hidden = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({
    input: process.stdin,
    output: isSecret ? hidden : process.stderr,
    terminal: true,
  });
  if (isSecret) process.stderr.write(question);
  try {
    return await lines.question(question);
  } catch {
    throw new AppError("no_credentials", "No sign-in was given.");
  } finally {
    lines.close();
    if (isSecret) process.stderr.write("\n");
  }
}

async function typedAccess({ url, username: known }: AirflowAccess): Promise<AirflowAccess> {
  const username = known ?? (await ask(`User name at ${url}, or Enter to paste a token: `)).trim();
  if (username) return { url, username, password: await ask(`Password of ${username}: `, true) };
  return { url, token: pastedToken(await ask("Token: ", true)) };
}

async function refusalOf(access: AirflowAccess): Promise<Problem | undefined> {
  const { problem } = await checkAirflow(new AirflowClient(access));
  return problem && ["airflow_credentials", "airflow_redirect"].includes(problem.code) ? problem : undefined;
}

/** Learns an MWAA environment's address, and at a terminal asks for the credentials that are lacking. */
export async function completedAccess(access: AirflowAccess): Promise<AirflowAccess> {
  if (access.mwaa) return { ...access, url: access.url || (await webLogin(access.mwaa)).url };
  const isLacking = access.username ? !access.password : !hasCredentials(access);
  if (!isLacking || access.forOthers || !process.stdin.isTTY || !process.stderr.isTTY) return access;
  if (!access.username && !(await refusalOf(access))) return access;
  for (let tries = 1; ; tries++) {
    const typed = await typedAccess(access);
    const refusal = await refusalOf(typed);
    if (!refusal) return typed;
    if (tries === MAX_TRIES) throw new AppError(refusal.code, refusal.message);
    console.error(tries === 1 ? refusal.message : "Airflow refused that too.");
  }
}
