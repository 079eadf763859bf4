import { stringify } from "yaml";
import { isUuid } from "../base/hash.ts";
import type { Evidence } from "./evidence.ts";
import type { FieldKey, FieldValue } from "./fields.ts";

// A scalar is left unquoted only if YAML 1.1 and 1.2 both read it as that string.
const PLAIN = /^[\p{L}_/](?:[\p{L}\p{N}\p{M} _./()+'@!&=,?-]|:(?=[\w/]))*(?<! )$/u;
const KEYWORD = /^(?:y|n|yes|no|on|off|true|false|null)$/i;
const TIME_KEYS: readonly string[] = ["created", "updated", "valid_at"];

export function scalarYaml(text: string, inFlow = false): string {
  const plain = PLAIN.test(text) && !KEYWORD.test(text) && !(inFlow && /[,?:]/.test(text));
  if (plain || isUuid(text)) return text;
  const unprintable = /[\u007f-\u009f\u2028\u2029\ue023\ufeff\ufffe\uffff]/g;
  return JSON.stringify(text).replace(
    unprintable,
    (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** What follows `key:`, with LF line ends. A map has one line per key, so that git can merge it. */
export function valueYaml(key: FieldKey, value: NonNullable<FieldValue>, indent = ""): string {
  if ((key === "private" || key === "inkwell_pinned") && value === "true") return " true";
  if (typeof value === "string") {
    return ` ${TIME_KEYS.includes(key) && /^\d{4}-\d\d-\d\d(?:T[\d:.]+Z)?$/.test(value) ? value : scalarYaml(value)}`;
  }
  if (key === "evidence") return evidenceYaml(value as Evidence[]).replace(/^(?=.)/gm, `${indent}  `);
  if (Array.isArray(value))
    return ` [${(value as string[]).map((item) => scalarYaml(item, true)).join(", ")}]`;
  return Object.entries(value)
    .sort()
    .map(([name, text]) => `\n${indent}  ${scalarYaml(name)}: ${scalarYaml(text)}`)
    .join("");
}

/** A quote of several lines is a literal block, so that it reads as it does in its file. */
function evidenceYaml(evidence: Evidence[]): string {
  return `\n${stringify(evidence, { version: "1.1", lineWidth: 0, blockQuote: "literal", doubleQuotedAsJSON: true }).trimEnd()}`;
}
