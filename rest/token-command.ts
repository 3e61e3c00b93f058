import { exec } from "node:child_process";
import { promisify } from "node:util";
import { AppError } from "@/lib/errors";
import { Masker } from "@/lib/secrets/masker";
import { maskText } from "@/lib/secrets/text";
import { pastedToken } from "@/lib/text/pasted-token";
import { clip } from "@/lib/text/text";

const TIME_LIMIT_S = 60;

const failed = (cause: string) => new AppError("token_command", `--token-command ${cause}`, 502);

/** The last line that a command prints. Its output is never repeated, as it may hold the token. */
export async function printedToken(command: string): Promise<string> {
  const running = promisify(exec)(command, { timeout: TIME_LIMIT_S * 1000, killSignal: "SIGKILL" });
  running.child.stdin?.end();
  const { stdout } = await running.catch(({ killed, code, stderr = "" }) => {
    if (killed) throw failed(`did not end within ${TIME_LIMIT_S} s.`);
    throw failed(`ended with status ${code}. ${clip(maskText(stderr.trim(), new Masker([])), 500)}`.trim());
  });
  const line = stdout.trim().split("\n").at(-1) ?? "";
  const token = /\s/.test(line.replace(/^bearer\s+/i, "").trim()) ? undefined : pastedToken(line);
  if (!token) throw failed("must print a token, alone on its last line.");
  return token;
}
