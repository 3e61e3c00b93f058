/** Addresses as people paste them. */

import type { Settings } from "@/lib/settings";
import type { OptionName } from "./options";
import { invalid } from "./options";

/** These speak only https, and a token must not be sent to them in the clear first. */
const MANAGED =
  /^[^/:]+\.(astronomer\.(run|io)|amazonaws\.com|on\.aws|googleusercontent\.com|composer\.cloud\.google\.com)(\/|$)/i;
const MAX_NAME_LENGTH = 40;

export function webAddress(name: OptionName, typed: string): URL {
  const scheme = /^[a-z]+:\/\//i.test(typed) ? "" : MANAGED.test(typed) ? "https://" : "http://";
  const url = URL.parse(scheme + typed);
  if (!url || !/^https?:$/.test(url.protocol))
    throw invalid(name, "must be an address like http://localhost:8080");
  if (url.username || url.password)
    throw invalid(name, "must not hold a user name or password; see xcom-browser --help");
  return url;
}

/** Without the page of Airflow's interface, or the part of its API, that was pasted along. */
export function airflowAddress(typed: string): string {
  const { origin, pathname } = webAddress("airflow-url", typed);
  return (
    origin +
    pathname.replace(/(\/(api\/v[12]|dags|auth\/login)(\/.*)?|\/(home|xcoms|dag_runs|login))?\/*$/, "")
  );
}

export function instanceName(option: OptionName, typed: string): string {
  if (typed.length <= MAX_NAME_LENGTH) return typed;
  throw invalid(option, `takes names of up to ${MAX_NAME_LENGTH} characters`);
}

/** `staging=https://…, dev=localhost:3001`. One without a name goes by its host. */
export function otherInstances(typed = ""): Settings["others"] {
  return typed
    .split(/[,\n]/)
    .filter((part) => part.trim())
    .map((part) => {
      const [, name = "", address = ""] = /^(?:([^=/]*)=)?(.*)$/s.exec(part) ?? [];
      const { origin, host } = webAddress("others", address.trim());
      return { name: instanceName("others", name.trim()) || host, url: origin };
    });
}
