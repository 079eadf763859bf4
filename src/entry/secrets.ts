export interface Secret {
  kind: string;
  /** The credential itself: for comparing, never for showing. */
  text: string;
}

const SHAPES: [kind: string, shape: RegExp][] = [
  [
    "a private key",
    /-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----[\s\S]{0,200}?([A-Za-z0-9+/]{32,80})/g,
  ],
  ["an AWS access key", /\b(?:AKIA|ASIA)([A-Z0-9]{16})\b/g],
  ["an AWS secret key", /aws_?secret_?access_?key["' :=]{1,6}([A-Za-z0-9+/]{40})(?![A-Za-z0-9+/])/gi],
  ["a GitHub token", /\b(?:gh[pousr]_|github_pat_)(\w{36,255})/g],
  ["a GitLab token", /\bglpat-([\w-]{20,255})/g],
  ["a Slack token", /\bxox[abeprs]-(\d[A-Za-z0-9-]{18,255})/g],
  ["a Slack webhook", /hooks\.slack\.com\/services\/T\w{5,20}\/B\w{5,20}\/(\w{20,60})/g],
  ["a Stripe key", /\b[sr]k_live_([A-Za-z0-9]{20,255})/g],
  ["an API key", /(?<![\w-])sk-(?:(?:ant|proj|svcacct|admin|or)-([\w-]{32,255})|([A-Za-z0-9]{32,255}))/g],
  ["a Google API key", /\bAIza([\w-]{35})(?![\w-])/g],
  ["an npm token", /\bnpm_([A-Za-z0-9]{36})\b/g],
  ["a PyPI token", /\bpypi-(AgE[\w-]{50,255})/g],
  ["a Hugging Face token", /\bhf_([A-Za-z0-9]{34,60})\b/g],
  ["a SendGrid key", /\bSG\.([\w-]{22}\.[\w-]{43})/g],
  ["a signed JSON Web Token", /(?<![\w-])eyJ[\w-]{10,500}\.eyJ[\w-]{10,4000}\.([\w-]{32,700})/g],
];

const URL_PASSWORD = /:\/\/([^\s:/@?#["]{0,100}):([^\s/@]{1,200})@([\w.[\]-]{1,255})/g;
/** What follows `host:` where the `@` belongs to a query, or to text after the address. */
const PORT_AND_MORE = /^\d{2,5}(?:[?#;&][\w.%[\]-]*=|["'`>)\]][,;:|]|\]\(|,[\w.-]+=)/;
const LOCAL_HOST = /^(?:localhost|127\.[\d.]+|0\.0\.0\.0|\[.*|host\.docker\.internal)$/i;
const DEFAULT_PASSWORD =
  /^(?:(?:my|your|the|db|some|super)?[_-]?(?:pass(?:word|wd)?|pwd?|secret|token|(?:api[_-]?)?key)(?:[_-]?here)?|postgres|root|admin|guest|test|changeme|example|redacted|foo|bar|dev)$/i;
// "Password" in other languages, as translated manuals use it for a placeholder.
const STAND_IN_PASSWORD =
  /^(?:passwort|kennwort|wachtwoord|contraseña|senha|mot[_-]?de[_-]?passe|hasło|lösenord|пароль|密码|密碼|パスワード|비밀번호)$/i;
/** The name of a credential in place of its value, such as `PAT`, `(app-password)` or `S3_KEY_2`. */
const NAMED_PASSWORD =
  /^[(«`'":_]*(?:(?:my|your|the|gh|git(?:hub|lab)?|bitbucket|azure|ado|devops|npm|docker|registry|proxy|ci|job|deploy|bot|app|api|o?auth|access|personal|private|user|db)[_-]?)*(?:pat|pw|pwd|jwt|pass(?:word|wd|phrase)?|token|secret|key|cred(?:ential)?s?)(?:[_-]?(?:here|value))?[)»`'"_]*$/i;
const NAMED_VARIABLE = /^(?:[A-Z][A-Z\d]*_)+(?:PAT|PWD?|PASS(?:WORD)?|TOKEN|SECRET|KEY)(?:_[A-Z]+|_\d)?$/;
const DIGITS_IN_A_ROW = "0123456789".repeat(4);
/** A text that is made of these alone, such as `replace-with-token` or `mysecretpassword`, is no credential. */
const STAND_IN_WORDS =
  /password|passwd|pass|secret|s3cr3t|token|key|api|access|personal|auth|github|gitlab|user|name|database|db|your|my|the|some|super|change(?:me|it|this)?|replace(?:me)?|insert|paste|enter|put|with|goes|here|this|dummy|fake|sample|test|todo|not|real|actual|strong|secure|me|x{3,}|[_.-]/gi;
/** The signature of the token that jwt.io shows, and manuals copy. */
const SAMPLE_SIGNATURE = "SflKxwRJSMeKKF2QT4fwpMeJf36POk6yJV_adQssw5c";

/** The credentials in a text. Placeholders and local defaults are not credentials. */
export function secretsIn(text: string): Secret[] {
  const found: Secret[] = [];
  for (const [kind, shape] of SHAPES) {
    for (const match of text.matchAll(shape)) {
      const secret = match[1] ?? match[2] ?? "";
      if (!isPlaceholder(secret)) found.push({ kind, text: secret });
    }
  }
  for (const [, user, password = "", host = ""] of text.matchAll(URL_PASSWORD)) {
    if (PORT_AND_MORE.test(password)) continue;
    const isVariable = /^[$<{[%*]|^#\{|\$\{|^[A-Z]+(?:_[A-Z]+)+$|\.\.\.|…/.test(password);
    const isDefault = password === user || DEFAULT_PASSWORD.test(password) || LOCAL_HOST.test(host);
    const isStandIn = STAND_IN_PASSWORD.test(password) || DIGITS_IN_A_ROW.includes(password);
    const isName = NAMED_PASSWORD.test(password) || NAMED_VARIABLE.test(password);
    if (!isVariable && !isDefault && !isStandIn && !isName && !isPlaceholder(password))
      found.push({ kind: "a password in a URL", text: password });
  }
  return found;
}

export const MASK = "[secret]";

export function redact(text: string): string {
  return secretsIn(text).reduce((rest, secret) => rest.replaceAll(secret.text, MASK), text);
}

function isPlaceholder(secret: string): boolean {
  if (/example|x{6}|placeholder|redacted|your[_-]/i.test(secret) || secret === SAMPLE_SIGNATURE) return true;
  const rest = secret.replace(/^api\d\d-/, "").replace(STAND_IN_WORDS, "");
  return new Set(secret).size < 3 || /^(?:0*|1|1234?)$/.test(rest) || isCounting(rest);
}

/** Runs through the alphabet or the digits, as `1234567890abcdef` does. No random text of this length would. */
function isCounting(text: string): boolean {
  const codes = [...text.toLowerCase()].map((character) => character.charCodeAt(0));
  const steps = codes.filter((code, i) => [0, 1].includes(code - (codes[i - 1] ?? 0)));
  return codes.length >= 16 && steps.length >= 0.75 * codes.length;
}
