/** Secrets that their own shape gives away, under any name. The prefixes are facts learnt from gitleaks' rules. */

import type { Masker, Span } from "./masker";
import { matchAt, matchesOf } from "./printed";
import { couldBeSecret, hides } from "./verdict";

const r = String.raw;
const TOKEN_SHAPES = {
  "JSON Web Token": r`eyJ[\w.-]{12,}`,
  AWS: r`(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}(?![A-Za-z\d])|(?:ABSK|IQoJb3JpZ2lu|FwoGZXIvYXdz)[\w+/=]{40,}`,
  Google: r`AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}|1//0[\w-]{30,}`,
  Azure: r`[\w~.]{3}\dQ~[\w~.-]{30,}`,
  Alibaba: r`LTAI[A-Za-z\d]{16,}`,
  DigitalOcean: r`do[opr]_v1_\w{32,}`,
  GitHub: r`gh[pousr]_[A-Za-z\d]{20,}|github_pat_\w{20,}`,
  GitLab: r`gl(?:pat|ptt|rt|dt|cbt|ft|oas|soat|agent|imt)-[\w.-]{16,}`,
  Slack: r`(?:xox[a-z](?:\.xox[a-z])?|xapp)-\d[\w-]{9,}`,
  "Stripe, Square, Shopify": r`[sr]k_(?:live|test|prod)_\w{10,}|whsec_[\w+/=]{20,}|sq0(?:atp|csp)-[\w-]{20,}|shp(?:at|ca|pa|ss)_\w{24,}`,
  "OpenAI, Anthropic": r`sk-(?:(?:proj|ant|svcacct|admin|or)-[\w-]{20,}|[A-Za-z\d]{20,})`,
  "Hugging Face, Groq, Replicate, xAI, Perplexity": r`(?:hf_|api_org_|gsk_|r8_|xai-|pplx-)[A-Za-z\d]{30,}`,
  Databricks: r`d(?:api|ose)[a-f\d]{32}(?:-\d)?`,
  "dbt, Prefect, Pulumi, Doppler": r`(?:dbt[cu]_|pn[ub]_|pul-|dp\.(?:pt|st|sa|ct)\.)(?=[\w.-]{0,40}?[A-Za-z\d]{24})[\w.-]{30,}`,
  HashiCorp: r`hv[sbr]\.[\w-]{20,}|[A-Za-z\d]{14}\.atlasv1\.[\w=-]{40,}`,
  "Package registries": r`npm_[A-Za-z\d]{30,}|pypi-Ag[\w-]{30,}|rubygems_\w{40,}|dckr_(?:pat|oat)_[\w-]{20,}|AKCp[A-Za-z\d]{60,}`,
  "SendGrid, Twilio, Mailgun, Brevo, Mailchimp": r`SG\.[\w-]{16,}\.[\w-]{16,}|SK[a-f\d]{32}(?!\w)|xkeysib-[\w-]{40,}`,
  Atlassian: r`AT[AC]TT3[\w=-]{30,}|ATBB[A-Za-z\d]{28,}`,
  "Grafana, Sentry, New Relic, Dynatrace": r`(?:glsa_|glc_|sntry[su]_)[\w+/=]{30,}|NR(?:AK|II|AA)-[\w-]{24,}|dt0c01\.[\w.]{60,}`,
  "Notion, Linear, Postman, Airtable": r`(?:ntn_|secret_|lin_api_)[A-Za-z\d]{36,}|PMAK-[\w-]{40,}|pat[A-Za-z\d]{14}\.[a-f\d]{64}`,
  "Supabase, PlanetScale, Heroku, Fly, Netlify, Tailscale": r`(?:sbp_|sb_secret_|pscale_(?:tkn|pw|oauth)_|HRKU-|fo1_|nfp_|tskey-)[\w=.-]{30,}`,
  "age, 1Password": r`AGE-SECRET-KEY-1[A-Z\d]{40,}|ops_eyJ[\w+/=]{40,}`,
  Telegram: r`(?:bot)?\d{8,10}:AA[\w-]{30,}`,
};

const MIN_TOKEN_LENGTH = 15;
/** Rules most words out before any shape is tried. Spelled out, because V8 runs a counted loop half as fast. */
const LONG_ENOUGH = `(?=${r`[\w+/=.~:-]`.repeat(MIN_TOKEN_LENGTH)})`;
/** A token starts a word. An escaped line break or a percent-encoded sign before it is not part of one. */
const TOKEN = new RegExp(
  r`(?:\b|_|\\[nrt]|%[\dA-F]{2})${LONG_ENOUGH}(${Object.values(TOKEN_SHAPES).join("|")})`,
  "g",
);
/** Base64 of any JSON starts as a JWT does. Checked apart, since failing inside `TOKEN` would take quadratic time. */
const NOT_A_JWT = /^eyJ[\w-]*(\.(?!eyJ)[\w-]*)?$/;

interface Format {
  /** Text without this is not searched. */
  hint: RegExp;
  /** Its one group, which ends the match, is the secret. */
  pattern: RegExp;
  accepts?(found: string): boolean;
}

const isGiven = (found: string) => hides("certain", found);
const BREAK = r`(?:\s|\\+[nr]|["',])`;
const KEY_LABEL = "[A-Z\\d ]{0,40}PRIVATE KEY(?: BLOCK)? ?-{4,5}";

const FORMATS: Format[] = [
  {
    hint: /PRIVATE KEY/,
    // Through its last line, or when that is cut off, through the lines of base64 that are there.
    pattern: new RegExp(
      r`(-{4,5} ?BEGIN ${KEY_LABEL}(?:(?:(?!-BEGIN )[^]){16,16384}?-{4,5} ?END ${KEY_LABEL}|(?:${BREAK}{0,40}(?:[\w+/=]{16,}|(?:Proc-Type|DEK-Info|Version): [\w, -]+)){1,400}))`,
      "g",
    ),
  },
  {
    hint: /[@…]/,
    // Runs to the last `@` before the path, as URL parsers do, or else over a `/` that was left unescaped.
    pattern:
      /:\/\/[^\s:/?#"]{0,256}:([^\s/"]{1,2048}(?=@)|(?!\d+[/?#])[^\s@"]{1,256}(?=@)|(?!\d+\b)[^\s/@"]{1,8192}(?=…$))/g,
    accepts: isGiven,
  },
  { hint: /[@…]/, pattern: /https?:\/\/(\w{20,256})(?=@)/g },
  {
    hint: /hook/,
    pattern:
      /(?:hooks\.slack\.com\/(?:services|workflows|triggers)|discord(?:app)?\.com\/api\/webhooks|webhook\.office\.com\/webhookb2)\/([\w/@-]{20,})/g,
  },
  {
    hint: /sig(nature)?=/i,
    pattern: /(?:(?:\b|\\u0026)sig|(?:[?&;-]|, ?|\\u0026)signature)=([^\s&"'\\<>,;)\]}]{5,})/gi,
    accepts: couldBeSecret,
  },
  {
    hint: /[?&](code|key)=/,
    pattern: /[?&](?:code|key)=((?=[a-z_-]*[A-Z])(?=[A-Za-z_-]*\d)[\w%=-]{24,})(?![\w./%])/g,
  },
  {
    hint: /bearer /i,
    pattern: /\bbearer +([^\s"'\\,;)\]}=]{8,}=*)(?![^\s"'\\,;)\]}])/gi,
    accepts: (found) => hides("possible", found),
  },
  {
    hint: /jdbc:oracle:/,
    pattern: /jdbc:oracle:\w+:\w+\/([^\s@]{1,256})(?=@)/g,
    accepts: isGiven,
  },
  { hint: /@tcp\(/, pattern: /\w:([^\s@:"']{1,256})(?=@tcp\()/g, accepts: isGiven },
  // Programs whose flag for a password is one letter, on a command line or in a printed list of arguments.
  ...[
    r`curl\b[^\n|;]{0,400}?[ '"](?:-u|--user)['",= ]{1,6}[^\s:'"]{1,100}:`,
    r`(?:mysql|mariadb)\w*\b[^\n|;]{0,400}?[ '"]-p['"]?`,
    r`(?:sshpass|(?:docker|podman|az) login\b[^\n|;]{0,400}?)['",]* ['"]?-p['", ]{0,6}`,
    r`redis-cli\b[^\n|;]{0,400}?[ '"]-a['", ]{1,6}`,
  ].map((command) => ({
    hint: /(curl|mysql|mariadb|sshpass|login|redis-cli)/,
    pattern: new RegExp(r`\b${command}([^\s'"\\,\]-][^\s'"\\]{0,255})`, "g"),
    accepts: isGiven,
  })),
  {
    hint: /identified /i,
    pattern: /identified (?:with \w+ )?by \\?['"]?([^\s'"\\;]{1,256})/gi,
    accepts: couldBeSecret,
  },
];

const ANY_HINT = new RegExp([...new Set(FORMATS.map(({ hint }) => hint.source))].join("|"), "i");

export const hintsAtFormat = (text: string) => ANY_HINT.test(text) || matchAt(TOKEN, text, 0) !== null;

export function formatSpans(text: string, masker: Masker): Span[] {
  const spans: Span[] = [];
  for (const { 0: whole, 1: token = "", index } of text.length < MIN_TOKEN_LENGTH
    ? []
    : matchesOf(TOKEN, text)) {
    if (!NOT_A_JWT.test(token))
      spans.push({ start: index + whole.length - token.length, end: index + whole.length });
  }
  for (const { hint, pattern, accepts } of ANY_HINT.test(text) ? FORMATS : []) {
    for (const { 0: whole, 1: secret = "", index } of hint.test(text) ? matchesOf(pattern, text) : []) {
      if (accepts && !accepts(secret)) continue;
      masker.learn?.(secret);
      spans.push({ start: index + whole.length - secret.length, end: index + whole.length });
    }
  }
  return spans;
}
