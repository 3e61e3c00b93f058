import { ACCOUNT_PARTS, ATTRIBUTES, wordSet, wordsOf } from "./words";

/**
 * How much a name says about what it holds. `hides` in `verdict.ts` weighs that against the value.
 * - certain: `password`, `refreshToken`. Even a short number is a secret.
 * - likely: `api_tokens`, `secrets`. Any text is a secret, and a small number is a count.
 * - possible: `tokens`, `auth`. Only what looks like no word, number or address is a secret.
 */
export type Secrecy = "certain" | "likely" | "possible";

/** Every sensitive name holds one of these, in some case. Text without any needs no closer look. */
const NAME_FRAGMENTS = `
  pass pw secret token key cred auth bearer cookie jwt dsn prox[yi] conn(?:ection)?.?str conn_id service.?account
  webhook certificate thumbprint kube.?config storage.?options otp mnemonic secure.?string`;

const anyOf = (words: string) => `(?:${words.trim().split(/\s+/).join("|")})`;

/** `key`, `pass` and `tokens` have everyday meanings, which one of these before them rules out. */
const OWNER = anyOf(`
  api access secret private priv account auth oauth client consumer app application service admin master root
  signing encryption encrypt decryption crypto fernet aes hmac jwt ssh rsa gpg pgp tls ssl session license licence
  subscription storage shared sas deploy developer integration webhook write routing refresh bearer security
  openai anthropic stripe sendgrid mailgun datadog github gitlab slack vault aws azure gcp`);
const LOGIN = anyOf(`
  db database user admin root my mysql pg postgres sql redis mongo rabbitmq smtp mail email ftp sftp ssh ldap
  proxy auth login key store keystore truststore oracle snowflake api`);

const PASSWORD = `(?:pass_?(?:word|wd|phrase|code)|pwd|(?<![a-z])pw|(?<![a-z])${LOGIN}_?(?:pass|pw))`;
/** These may end a longer word, as in `dbpassword`, but not start one, as in `tokenizer`. */
const CREDENTIAL = `(?:secret|token|credential|(?<![a-z])(?:cred|jwt|mnemonic)|(?:api|access|secret|private|account|(?<![a-z])${OWNER})_?key)`;
const GLUED_TAIL = anyOf("value string str hash text data");
const SECRET_WORD = new RegExp(`(?:(${PASSWORD})|${CREDENTIAL})(s?)${GLUED_TAIL}?(?![a-z])`, "g");

/** Settings that hold a secret among other things. They count only at the end of a name. */
const HOLDER = new RegExp(
  `(?<![a-z])${anyOf(`
    authorization auth_?header basic_?auth bearer cookie dsn proxy proxies conn(?:ection)?_?str(?:ing)?
    key_?file_?(?:dict|json) service_?account(?:_(?:info|json))? webhook_?url secure_?string t?otp`)}$`,
);
/** As in Airflow, only as a whole name. */
const WHOLE_NAME = /^(certificate|keytab|kube_?config|oauth|thumbprint)$/;
/** Vault's `secret_id` is a password, and AWS's is a name. */
const AMBIGUOUS = /(?<![a-z])(auth|pass|cookies|webhook|storage_options|secret_id)$/;

/** After a secret's name, these leave it the secret. */
const SAME_SECRET = wordSet(`
  value values string str text plain plaintext raw hash hashed data json pem b base hex enc encrypted encoded
  key header new old current prod production dev staging stage test qa confirm confirmation primary secondary v`);

const COUNTED = new RegExp(`(?<![a-z])${anyOf("max min num n total count avg mean per")}_(?:[a-z]+_)?$`);
/** Cursors of an API, and the special words of a language model. */
const HARMLESS_TOKEN = new RegExp(
  `(?<![a-z])${anyOf(`
    page pagination paging next continuation sync resume idempotency cancellation
    eos bos pad unk sep cls mask stop special`)}_?$`,
);
const OWNED = new RegExp(`(?<![a-z])${OWNER}_?$`);

function secrecyOfWord(name: string, match: RegExpExecArray): Secrecy | undefined {
  const [word, password, plural] = match;
  const before = name.slice(0, match.index);
  const after = name.slice(match.index + word.length).match(/[^_\d]+/g) ?? [];
  const isToken = word.startsWith("token");
  const last = after.at(-1) ?? "";
  if (isToken && HARMLESS_TOKEN.test(before)) return undefined;
  if (after[0] !== "for" && !after.every((tail) => SAME_SECRET.has(tail))) {
    if (ATTRIBUTES.has(last) || (!password && ACCOUNT_PARTS.has(last))) return undefined;
    return password || (!isToken && word !== "secret") || OWNED.test(before) ? "likely" : "possible";
  }
  if (COUNTED.test(before) || (isToken && plural && !OWNED.test(before))) return "possible";
  return plural ? "likely" : "certain";
}

function builtInSecrecy(name: string): Secrecy | undefined {
  if (HOLDER.test(name) || WHOLE_NAME.test(name)) return "certain";
  const last = [...name.matchAll(SECRET_WORD)].at(-1);
  return (last && secrecyOfWord(name, last)) ?? (AMBIGUOUS.test(name) ? "possible" : undefined);
}

const MAX_NAME_LENGTH = 200;
const REMEMBERED_NAMES = 5000;
const joined = (name: string) => wordsOf(name.slice(-MAX_NAME_LENGTH)).join("_");

export const namesPassword = (name: string) => new RegExp(`${PASSWORD}$`).test(joined(name));

/** Airflow's sensitive names and ours, with those that the user adds. */
export class Names {
  /** Finds where a text may mention one. */
  readonly fragments: RegExp;
  private readonly extra?: RegExp;
  private readonly verdicts = new Map<string, Secrecy | null>();

  constructor(extraNames: readonly string[]) {
    const extra = extraNames.map(wordsOf).filter((words) => words.length > 0);
    const firstWords = extra.map(([first = ""]) => RegExp.escape(first));
    this.fragments = new RegExp([anyOf(NAME_FRAGMENTS), ...firstWords].join("|"), "gi");
    const spelled = `(?:${extra.map((words) => words.join("_?")).join("|")})`;
    // At the start or the end of a word: `pin` is in `cardpin`, but not in `shipping`.
    if (extra.length > 0) this.extra = new RegExp(`(?<![a-z])${spelled}|${spelled}s?(?![a-z])`);
  }

  secrecyOf(name: string): Secrecy | undefined {
    let verdict = this.verdicts.get(name);
    if (verdict === undefined) {
      verdict = name.search(this.fragments) < 0 ? null : (this.judge(name) ?? null);
      if (this.verdicts.size < REMEMBERED_NAMES && name.length <= MAX_NAME_LENGTH)
        this.verdicts.set(name, verdict);
    }
    return verdict ?? undefined;
  }

  private judge(name: string): Secrecy | undefined {
    const words = joined(name);
    if (this.extra?.test(words)) return "certain";
    // Capitals part words in `dbPassword`, but not in `PassWORd`.
    return builtInSecrecy(words) ?? (/^(password|secret|token)$/i.test(name) ? "certain" : undefined);
  }
}
