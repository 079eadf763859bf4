import { parseDocument, visit } from "yaml";
import type { RawValue } from "./fields.ts";

/** Claude Code's, Cursor's and Copilot's names for the files that a rule applies to. */
const KEYS = ["paths", "globs", "applyto"];
const MOST_GLOBS = 100;

export function globsOfRule(values: ReadonlyMap<string, RawValue>): string[] | undefined {
  const value = KEYS.map((key) => values.get(key)).find(Boolean);
  const texts = typeof value === "string" ? [value] : Array.isArray(value) ? value : [];
  const globs = texts.flatMap(globsIn).slice(0, MOST_GLOBS);
  return globs.length ? globs : undefined;
}

/** The globs in `a, b` or `["a", "b"]`, or on several lines. A comma inside braces belongs to the glob. */
export function globsIn(text: string): string[] {
  // `[id]/*.[ch]` is no list.
  const list = text.trim().replace(/^\[(?![^[,]*\].)(.*)\]$/s, "$1");
  const globs: string[] = [];
  let [start, depth] = [0, 0];
  for (const { 0: sign, index } of `${list}\n`.matchAll(/\\.|[{},\n]/g)) {
    if (sign === "{") depth++;
    else if (sign === "}") depth = Math.max(0, depth - 1);
    else if (sign === "\n" || (sign === "," && depth === 0)) {
      globs.push(list.slice(start, index).trim());
      [start, depth] = [index + 1, 0];
    }
  }
  return globs.map((glob) => glob.replace(/^(["'])(.*)\1$/, "$2")).filter(Boolean);
}

const IS_RULE = /^(?:globs|applyTo|applies_to|paths|alwaysApply):/im;
/** A key of a rule's header, and its value with the lines that continue it. */
const RULE_VALUE = /^(globs|applyTo|applies_to|paths|description):(.*(?:\r?\n[ \t\]-].*)*)/gim;
const MOST_RULE_VALUES = 8;
const MOST_VALUE_CHARACTERS = 4000;
/** What YAML would not take for text. A list's dash is none of it. */
const SIGN = /[*!{}[\]"'@&%:`|>,?]/g;
const STAND_INS = 0xe100;

/**
 * Clients read a rule's header line by line, so `globs: *.ts` and a description with a colon are valid to them. Where
 * such a value is no YAML, this puts stand-ins of the same length for its signs.
 */
export function maskRuleValues(yaml: string): string {
  if (!IS_RULE.test(yaml)) return yaml;
  let count = 0;
  return yaml.replace(RULE_VALUE, (block: string, key: string, value: string) => {
    const isCutOff = key !== "description" && value.split("[").length !== value.split("]").length;
    const isTooMuch = ++count > MOST_RULE_VALUES || value.length > MOST_VALUE_CHARACTERS;
    if (isTooMuch || isCutOff || isYaml(block, yaml)) return block;
    const masked = value.replace(SIGN, (sign) => String.fromCharCode(STAND_INS + sign.charCodeAt(0)));
    return `${key}:${masked}`;
  });
}

export function unmaskRuleValue(text: string): string {
  return text.replace(/[\ue121-\ue17d]/g, (standIn) =>
    String.fromCharCode(standIn.charCodeAt(0) - STAND_INS),
  );
}

/** YAML takes `*.ts` for an alias, `!dist` for a tag, and `{src,lib}` for a map. */
function isYaml(block: string, header: string): boolean {
  // Pretty errors take quadratic time.
  const document = parseDocument(block, {
    schema: "failsafe",
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: "silent",
  });
  if (document.errors.length + document.warnings.length > 0) return false;
  let isSound = !/[:-] +\{[^:\n{]*\}\s*$/m.test(block);
  visit(document, {
    Alias(_, { source }) {
      isSound &&= header.includes(`&${source}`);
    },
    Scalar(_, { tag }) {
      isSound &&= tag === undefined || tag.startsWith("tag:");
    },
  });
  return isSound;
}
