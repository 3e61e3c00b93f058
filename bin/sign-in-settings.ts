import { AppError } from "@/lib/errors";
import { variableOf } from "./options";
import { isLoopback } from "./request-guard";

export interface SignInSettings {
  secret: string;
  airflowUrl: string;
  /** An origin, such as `https://xcom.example.com`. */
  publicUrl?: string;
}

interface Wanted {
  host: string;
  publicUrl?: URL;
  switchedOn: boolean;
  demo: boolean;
  airflowUrl?: string;
  secret?: string;
}

const MIN_SECRET_LENGTH = 32;

/** Undefined when only this machine can connect and nobody asked for sign-in. */
export function signInSettings(wanted: Wanted): SignInSettings | undefined {
  const { host, publicUrl, switchedOn, demo, airflowUrl, secret = "" } = wanted;
  const reason =
    (publicUrl && "--public-url shares XCom Browser with others, so people must sign in") ||
    (!isLoopback(host) && `--host ${host} lets other machines connect, so people must sign in`) ||
    (switchedOn && "--sign-in makes people sign in");
  if (!reason) return undefined;
  const lacking = (what: string) =>
    new AppError("sign_in_required", `${reason} with their Airflow account. ${what}`);

  if (demo) throw lacking("The demo has no accounts: keep it on 127.0.0.1, or pass --airflow-url.");
  if (!airflowUrl) throw lacking("Pass Airflow's address as --airflow-url.");
  if (secret.length < MIN_SECRET_LENGTH) {
    throw lacking(
      `Set ${variableOf("secret")}, which encrypts their cookies, to ${MIN_SECRET_LENGTH} or more random characters: \`openssl rand -hex 32\` makes one.`,
    );
  }
  if (publicUrl && publicUrl.href !== `${publicUrl.origin}/`) {
    throw new AppError(
      "bad_option",
      "--public-url cannot have a path. Give XCom Browser a host name or port of its own, such as https://xcom.example.com.",
    );
  }
  return { secret, airflowUrl, publicUrl: publicUrl?.origin };
}
