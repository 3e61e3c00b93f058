/** The vocabulary that tells a secret's name or value from ordinary language. */

export const wordSet = (words: string) => new Set(words.trim().split(/\s+/));

/** `dbPassword`, `DB_PASSWORD` and `db.password2` all start with `db`, `password`. */
export function wordsOf(name: string): string[] {
  const parted = name.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g, " ");
  return parted.toLowerCase().match(/[\p{L}\p{M}]+|\p{N}+/gu) ?? [];
}

/** What is said of a secret in place of giving it. */
export const STATES = wordSet(`
  true false none null nil nan undefined yes no on off ok n/a unknown empty unset set present absent missing found
  success successful succeeded failed failure error skipped running queued pending done enabled disabled
  valid invalid expired active inactive revoked refreshed rotated required optional redacted masked hidden
  omitted str string bytes int bool bearer basic oauth oauth2 <redacted> [redacted] <hidden> <masked>`);

/** A name that ends in one of these tells something about a secret: `token_type`, `password_file`. */
export const ATTRIBUTES = wordSet(`
  count counts total len length size limit limits max min usage used remaining budget cost price rate ratio index
  name names id ids arn ref path paths file files filename dir folder url uri endpoint location region version
  type types kind format method mode scheme algorithm provider backend source store manager mount volume
  status state enabled required valid expired exists set present policy strength prompt label description
  field fields column columns col table prefix scope scopes issuer audience email fingerprint stdin
  at on in date time timestamp expiry expires expiration lifetime ttl timeout age days hours minutes seconds ms
  error errors message result reset resets rotation changed updated created attempts retries
  py sh txt log yaml yml csv sql html`);

/** Parts of a login that are no secret. */
export const ACCOUNT_PARTS = wordSet(
  "user username login host hostname port database schema account project",
);

const PROSE = wordSet(`
  the a an this that it its is are was were be been not to for from of and or with as by if will has have had
  can cannot could must should does did please using see flag option argument parameter default
  connection permission access refresh unable fetching loading loaded retrieved generated received
  first last full phone address value key token data text title role`);

const isCommonWord = (word: string) =>
  PROSE.has(word) || STATES.has(word) || ATTRIBUTES.has(word) || ACCOUNT_PARTS.has(word);

/** Everyday words and field names, which follow a secret's name in a sentence or in a list of columns. */
export function isCommon(text: string): boolean {
  if (text.length > 60 || !/^[a-z]+([ _-][a-z]+)*$/i.test(text)) return false;
  const words = wordsOf(text);
  return words.every(isCommonWord) || (/^[a-z]+_/.test(text) && ATTRIBUTES.has(words.at(-1) ?? ""));
}

/** One word of some language, as opposed to letters drawn at random. */
export function isPlainWord(text: string): boolean {
  if (text.length > 15) return false;
  if (!/^[a-z']+$/i.test(text)) return /^[\p{L}\p{M}]+$/u.test(text);
  return /^([A-Z]?[a-z']+|[A-Z]+)$/.test(text) && /[aeiouy]/i.test(text) && !/[^aeiouy']{5}/i.test(text);
}
