// The `evidence` key: the lines of code that make an entry true.
//
//   evidence:
//     - file: src/net/retry.ts
//       quote: const MAX_ATTEMPTS = 5
//     - file: src/net/retry.ts
//       quote: jitter
//       absent: true
import { shortHash } from "../base/hash.ts";
import { isObject } from "../base/json.ts";
import { LIMITS } from "../base/limits.ts";
import { collapse } from "../base/text.ts";
import { holdsCredential } from "./masking.ts";

export interface Evidence {
  /** From the top of the repository. */
  file: string;
  quote: string;
  /** The entry holds while the quote is not in the file. */
  absent?: boolean;
}

/** Files that are made to hold credentials, whether or not git ignores them. */
const SECRET_FILES = [
  /(?:^|\/)\.git\//,
  /(?:^|\/)\.env(?!.*\.(?:example|sample|template|dist)$)(?:rc|\.[^/]*)?$/i,
  /(?:^|\/)(?:\.(?:netrc|pgpass|pypirc|htpasswd|git-credentials)|id_(?:rsa|dsa|ecdsa|ed25519))$/i,
  /(?:^|[/._-])(?:credentials|secrets?)(?:\.\w+)?\.(?:json|ya?ml|toml|ini|properties)$|\.aws\/credentials$/i,
  /(?<!example|sample)\.(?:env|pem|key|p12|pfx|tfvars|tfstate)$/i,
];

export const isSecretFile = (path: string) => SECRET_FILES.some((files) => files.test(path));

/** `file: quote`, `file:12: quote` as grep prints it, or `file lacks: text`. */
const SHORT_FORM = /^((?:[a-z]:[\\/])?[^:\n]+?)( lacks)?:(?:\d+:)?(.*)$/is;

/** YAML reads the short form as a map with one key, unless it is in quotation marks. */
function fieldsOf(item: unknown): Record<string, unknown> {
  const [first, second] = isObject(item) ? Object.entries(item) : [];
  const isShort = first && !second && /[./]/.test(first[0]);
  if (isObject(item) && !isShort) return item;
  const [, file, lacks, quote] = SHORT_FORM.exec(isShort ? first.join(": ") : String(item)) ?? [];
  return file ? { file, quote: quote?.replace(/^ /, ""), absent: Boolean(lacks) } : { quote: item };
}

/** One item, as a file, an export or a caller has it. `absent` may also be the text itself. */
export function toEvidence(item: unknown): Evidence {
  const { file, quote, absent } = fieldsOf(item);
  const textOf = (value: unknown) =>
    typeof value === "string" || typeof value === "number" ? `${value}` : "";
  const isFlag = /^(?:true|false|yes|no|)$/i.test(String(absent ?? ""));
  const text = (textOf(quote) || (isFlag ? "" : textOf(absent)))
    .toWellFormed()
    .replace(/\r\n?/g, "\n")
    .trimEnd();
  return {
    file: textOf(file)
      .trim()
      .replace(/[\\/]+/g, "/")
      .replace(/^\.\//, "")
      .normalize("NFC"),
    // The first line's indentation tells how it stands to the others.
    quote: text.trimStart().includes("\n") ? text.replace(/^\s*\n/, "") : text.trimStart(),
    ...((!isFlag || /^(?:true|yes)$/i.test(String(absent))) && { absent: true }),
  };
}

/** Other tools use the key too, for links or for prose. */
export function isEvidenceList(items: unknown[]): boolean {
  return items.some((item) =>
    isObject(item) && "file" in item
      ? "quote" in item || "absent" in item
      : /^[\w./@-]+\.[a-z]\w*$/i.test(toEvidence(item).file),
  );
}

/** Its key in `anchors`. An item that is edited by hand gets another, and so has no anchor. */
export function anchorKeyOf({ file, quote, absent }: Evidence): string {
  return `@quote ${shortHash(JSON.stringify([file, collapse(quote), Boolean(absent)])).slice(0, 8)}`;
}

/** How marks name it. */
export const refOf = ({ file }: Evidence, index: number) => `quote ${index + 1} in ${file}`;

/** Why it is never stored, checked or shown, whatever the checkout holds. */
export function faultOf({ file, quote }: Evidence): string | undefined {
  if (!file || !/[\p{L}\p{N}]/u.test(quote)) return "it needs a file, and a quote with a word in it";
  if (/^(?:\/|~\/|\w:)|(?:^|\/)\.\.(?:\/|$)|\0/.test(file)) return "its file is outside the checkout";
  if (isSecretFile(file)) return "its file is one that holds credentials";
  if (holdsCredential(quote)) return "it holds what looks like a credential";
  if (quote.length > LIMITS.quoteCharacters)
    return "it is over 2,000 characters; quote only the lines that decide";
  return undefined;
}
