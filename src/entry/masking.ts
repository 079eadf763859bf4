import { MASK, redact, secretsIn } from "./secrets.ts";

/** Also one that was cut off. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:[\s\S]{0,12000}?-----END [A-Z -]{0,50}|(?:\s|\\n|[\w+/=]{16,})*)/g;
const NAME = "pass(?:word|wd|phrase)|_pass\\b|pwd|secret|token|(?:api|access|private)[_ -]?key|credential";
/** A value that is assigned to such a name: in quotes, in an address, after `NAME=` as in a pasted `.env`, or alone after `password:`. */
const ASSIGNED = [
  new RegExp(
    `((?:${NAME})\\w{0,20}\\\\?["']?\\]?[ \\t]*(?::=|=>|[:=(])[ \\t]*\\\\?["'])(?![$<{])[^"'\\\\\\n]{4,200}`,
    "gi",
  ),
  /(:\/\/[^\s:/@]{0,100}:)(?![$<{[])[^\s/@]{4,200}(?=@)/g,
  /((?:PASS(?:WORD|WD)?|PWD|SECRET|TOKEN|KEY)=)(?![$<{["'])\S{4,}/g,
  /(pass(?:word|wd)\W{0,2}[:=][ *]*)[^\s$<{["'(.]{10,}(?=[ \t]*$)/gim,
];
/** What follows such a name, up to the end of the next line. */
const AFTER_NAME = new RegExp(
  `(${NAME}|cookie:|\\b(?:bearer|basic) | -u | --user )(.{0,50}\\S*(?:\\n.{0,30}\\S*)?)`,
  "gi",
);
const ASKS_FOR_SECRET = new RegExp(`(?:${NAME})[^?]{0,80}\\?\\s*$`, "i");
const WORD = /[\w+!@#%^&~-]{6,}(?:[./][\w+!@#%^&~-]+)*=*/g;
/** Such as `3600s`, `sha256`, `utf8mb4`, `ENT-242` or `auth_v2.ts`. */
const ORDINARY =
  /^\d[\d.-]*[A-Za-z]{0,7}$|^[A-Z]+-\d+$|^(?:[A-Za-z]+\d{0,3}[_./-]+)+[A-Za-z]*\d{0,3}$|^(?:sha|base|utf|oauth|ed|[hre]s|argon|pbkdf|u?int)\d+[a-z\d]{0,3}$/i;

const maskWords = (text: string) =>
  text.replace(WORD, (word) =>
    /\d/.test(word) && /[A-Za-z]/.test(word) && !ORDINARY.test(word) ? MASK : word,
  );

/**
 * Hides credentials in text that nobody chose to store. It hides more than a write would refuse, since a wrong guess
 * here costs only a word. `before` is what the text answers.
 */
export function maskSecrets(text: string, before = ""): string {
  let masked = redact(text.replace(PRIVATE_KEY, MASK));
  for (const pattern of ASSIGNED) masked = masked.replace(pattern, `$1${MASK}`);
  masked = masked.replace(AFTER_NAME, (_, name, rest) => name + maskWords(rest));
  return ASKS_FOR_SECRET.test(before.slice(-200)) ? masked.replace(/.*/, maskWords) : masked;
}

/** For a line of code, which often names a token or a password without holding one. */
export function holdsCredential(code: string): boolean {
  if (secretsIn(code).length > 0) return true;
  return ASSIGNED.some((pattern) =>
    code.matchAll(pattern).some(([whole, lead = ""]) => {
      const value = whole.slice(lead.length);
      const isPassword =
        /(?:pass(?:word|wd|phrase)|secret)\W+$/i.test(lead) && !/\s|pass|secret|\(|\.\w/i.test(value);
      return isPassword || maskWords(value) !== value;
    }),
  );
}
