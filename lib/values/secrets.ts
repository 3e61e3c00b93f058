export const MASK = "***";

/** Airflow's own list, as of 3.4. As there, a name is sensitive when it contains one of them. */
const AIRFLOW_NAMES = [
  ...["access_key", "access_token", "api_key", "apikey", "auth_header", "authorization", "bearer"],
  ...["connection_string", "dsn", "keyfile_dict", "passphrase", "passwd", "password", "private_key"],
  ...["proxies", "proxy", "secret", "service_account", "service_key", "token", "webhook_url"],
];

/** These count only as a whole name, so that `kube_config_path` stays readable. */
const AIRFLOW_WHOLE_NAME =
  /(^|__| )(app_key|certificate|credential|keytab|kube_config|oauth|routing_key|thumbprint|write_key)( |$)/;

const REMEMBERED_NAMES = 2000;

const normalize = (name: string) => name.toLowerCase().replace(/[^\p{L}\p{M}\p{N}_]+/gu, "_");

const splitCamelCase = (name: string) => name.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, "_");

/** Runs to the last `@` before the path, as URL parsers do, or else over a `/` that was left unescaped. */
const URL_PASSWORD =
  /(:\/\/[^\s:/?#"]{0,256}:)(?:[^\s/"]{1,2048}(?=@)|(?!\d+[/?#])[^\s@"]{1,256}(?=@)|(?!\d+\b)[^\s/@"]{1,8192}(?=…$))/g;
/** `'name': ` and `"name": ` in printed dicts; `name=` in query strings, DSNs and commands. */
const ASSIGNMENT =
  /(\\?["'])([\p{L}\p{N}_. -]{1,80})\1\s{0,8}:\s{0,8}|(?<![\p{L}\p{N}_.-])([\p{L}\p{N}_.-]{1,80})=/gu;
const ASSIGNED =
  /(b?")(?:[^"\\]|\\.){0,8192}|(b?')(?:[^'\\]|\\.){0,8192}|(\\")[^"\\]{0,8192}|([[{(])[^\]})]{0,8192}|[^\s&;,)}"']+/y;
const MAY_ASSIGN = /=|["']\s{0,8}:/;

/** Knows which names are sensitive, and counts what has been masked under them. */
export class Secrets {
  found = 0;
  private readonly names: string[];
  private readonly verdicts = new Map<string, boolean>();

  constructor(extraNames: readonly string[]) {
    const extra = extraNames.map((name) => normalize(name.trim())).filter((name) => /[^_]/.test(name));
    this.names = [...AIRFLOW_NAMES, ...extra];
  }

  isSensitive(name: string): boolean {
    let verdict = this.verdicts.get(name);
    if (verdict === undefined) {
      const forms = `${normalize(name)} ${normalize(splitCamelCase(name))}`;
      verdict = AIRFLOW_WHOLE_NAME.test(forms) || this.names.some((sensitive) => forms.includes(sensitive));
      if (this.verdicts.size < REMEMBERED_NAMES) this.verdicts.set(name, verdict);
    }
    return verdict;
  }

  /** The `{"name": "DB_PASSWORD", "value": …}` of a Kubernetes variable, and the like. */
  isNamedValue(previousKey: unknown, previousValue: unknown, key: unknown): boolean {
    if ((key !== "value" && key !== "Value") || typeof previousValue !== "string") return false;
    return (
      typeof previousKey === "string" && /^(name|key)$/i.test(previousKey) && this.isSensitive(previousValue)
    );
  }

  hide(): string {
    this.found++;
    return MASK;
  }

  /** Masks passwords in URLs, and what free text assigns to a sensitive name. Doing it twice changes nothing. */
  maskPatterns(text: string): string {
    const masked = text.includes("://")
      ? text.replace(URL_PASSWORD, (_, start) => start + this.hide())
      : text;
    return MAY_ASSIGN.test(masked) ? this.maskAssignments(masked) : masked;
  }

  private maskAssignments(text: string): string {
    let masked = "";
    let copied = 0;
    for (const match of text.matchAll(ASSIGNMENT)) {
      if (match.index < copied || !this.isSensitive(match[2] ?? match[3] ?? "")) continue;
      const start = match.index + match[0].length;
      ASSIGNED.lastIndex = start;
      const assigned = ASSIGNED.exec(text);
      if (!assigned) continue;
      const opening = assigned.slice(1).join("");
      if (assigned[0] === opening + MASK) continue;
      masked += text.slice(copied, start) + opening + this.hide();
      copied = start + assigned[0].length;
    }
    return masked + text.slice(copied);
  }
}
