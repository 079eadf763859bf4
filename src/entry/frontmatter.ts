import {
  type Document,
  isAlias,
  isCollection,
  isMap,
  isScalar,
  isSeq,
  parseDocument,
  visit,
  type YAMLSeq,
} from "yaml";
import { messageOf } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { type Evidence, isEvidenceList, toEvidence } from "./evidence.ts";
import { isFieldKey, type RawValue } from "./fields.ts";
import { maskRuleValues, unmaskRuleValue } from "./rules.ts";

/** Why a file cannot be written to. */
export interface Problem {
  line: number;
  message: string;
  tooLarge?: boolean;
}

export interface Frontmatter {
  /** By lower-case key. */
  values: Map<string, RawValue>;
  evidence?: Evidence[];
  problem?: Problem;
}

const NULL = /^(?:~|null|Null|NULL|)$/;

/** Reads the YAML between the `---` lines; none if it is only prose. Line numbers count from its start. */
export function readFrontmatter(yaml: string): Frontmatter | undefined {
  if (yaml.length * 3 > LIMITS.frontmatterBytes && Buffer.byteLength(yaml) > LIMITS.frontmatterBytes) {
    return broken(yaml, { line: 1, message: "the frontmatter is over the limit of 64 KB", tooLarge: true });
  }
  const lines = yaml.split(/\r?\n/);
  const simple = new Map<string, RawValue>();
  return lines.every((line) => readSimpleLine(line, simple)) ? { values: simple } : readWithParser(yaml);
}

export function readWithParser(yaml: string): Frontmatter | undefined {
  const lineAt = (offset = 0) => yaml.slice(0, offset).split("\n").length;
  try {
    const document = parseYaml(yaml);
    const [error] = document.errors;
    const hasKeys = /^[ \t]*["']?[\p{L}_][\p{L}\p{N}_ -]{0,60}["']?:(?:\s|$)/mu.test(yaml);
    if (error) {
      return hasKeys ? broken(yaml, { line: lineAt(error.pos[0]), message: error.message }) : undefined;
    }
    if (!isMap(document.contents)) return isEmpty(document) ? { values: new Map() } : undefined;
    if (hasTooManyAliases(document)) {
      return broken(yaml, {
        line: 1,
        message: "the frontmatter is over the limit of 100 YAML aliases",
        tooLarge: true,
      });
    }
    const values = new Map<string, RawValue>();
    const seen = new Set<string>();
    for (const { key, value } of document.contents.items) {
      if (!isScalar(key)) continue;
      const typed = String(key.value);
      if (seen.has(typed))
        return broken(yaml, { line: lineAt(key.range?.[0]), message: `"${typed}" is set twice` });
      seen.add(typed);
      const name = typed.toLowerCase();
      if (typed === name || !values.has(name)) values.set(name, rawValue(name, value, document));
    }
    return { values, evidence: evidenceIn(document) };
  } catch (error) {
    // A stranger's file must not stop a scan, whatever the parser throws. The failure becomes the file's `problem`.
    return broken(yaml, { line: 1, message: messageOf(error) });
  }
}

/** None if the file uses the key for something else. A single item may be written without its dash. */
function evidenceIn(document: Document.Parsed): Evidence[] | undefined {
  const pairs = isMap(document.contents) ? document.contents.items : [];
  const node = pairs.find(({ key }) => scalarText(key, "")?.toLowerCase() === "evidence")?.value;
  const items: unknown[] = isCollection(node) ? [node.toJS(document)].flat() : [];
  return isEvidenceList(items) ? items.map(toEvidence) : undefined;
}

/** Offsets in the result are offsets in `yaml`. */
export function parseYaml(yaml: string): Document.Parsed {
  // The library's check for repeated keys takes quadratic time.
  const options = { schema: "failsafe", uniqueKeys: false, prettyErrors: false, logLevel: "silent" } as const;
  const masked = maskRuleValues(yaml);
  const document = parseDocument(maskHashTags(masked), options);
  if (masked !== yaml)
    visit(document, {
      Scalar(_, node) {
        node.value = unmaskRuleValue(String(node.value ?? ""));
      },
    });
  return document;
}

// People write `tags: #a #b`, which YAML takes for a comment. A stand-in of the same length keeps it a value.
const HASH = "\ue023";

function maskHashTags(yaml: string): string {
  if (!yaml.includes("#")) return yaml;
  let inTags = false;
  const lines = yaml.split("\n").map((line) => {
    inTags = /^tags:/i.test(line) || (inTags && /^[\s-]/.test(line));
    const startsWithTag = /^(?:tags:|\s*-)\s+(?:\[\s*)?#[^\s#]|,\s?#[^\s#]/i.test(line);
    return inTags && startsWithTag ? line.replace(/(?<=[\s[,])#(?=[^\s#])/g, HASH) : line;
  });
  return lines.join("\n");
}

function isEmpty({ contents }: Document.Parsed): boolean {
  return contents === null || (isScalar(contents) && !contents.source);
}

function hasTooManyAliases(document: Document.Parsed): boolean {
  let aliases = 0;
  visit(document, { Alias: () => void aliases++ });
  if (aliases === 0 || aliases > LIMITS.yamlAliases) return aliases > 0;
  try {
    document.toJS({ mapAsMap: true, maxAliasCount: LIMITS.yamlAliases + 1 });
    return false;
  } catch (error) {
    if (/alias count/i.test(messageOf(error))) return true;
    throw error;
  }
}

export function scalarText(node: unknown, key: string): string | undefined {
  if (!isScalar(node)) return undefined;
  const text = String(node.value ?? "");
  return key === "tags" ? text.replaceAll(HASH, "#") : text;
}

function rawValue(key: string, node: unknown, document: Document.Parsed): RawValue {
  const resolve = (item: unknown) => (isAlias(item) ? item.resolve(document) : item);
  const isOther = !isFieldKey(key) || key === "evidence";
  const text = (item: unknown) => scalarText(resolve(item), key) ?? (isOther ? nestedText(item) : undefined);
  const value = resolve(node);
  if (isOther && isBareLink(value)) return nestedText(value);
  if (isSeq(value)) return value.items.flatMap((item) => text(item) ?? []);
  if (isMap(value))
    return Object.fromEntries(value.items.map((pair) => [text(pair.key), text(pair.value) ?? ""]));
  return isScalar(value) && value.type === "PLAIN" ? plainValue(key, text(value) ?? "") : text(value);
}

/** To YAML, a `[[link]]` without quotes is a list in a list. */
function isBareLink(node: unknown): node is YAMLSeq<YAMLSeq> {
  return isSeq(node) && Boolean(node.flow) && node.items.length === 1 && isSeq(node.items[0]);
}

/** The values in a nested list or map, on one line. */
function nestedText(node: unknown): string | undefined {
  if (isBareLink(node)) return `[[${nestedText(node.items[0]) ?? ""}]]`;
  const items = isSeq(node) ? node.items : isMap(node) ? node.items.map(({ value }) => value) : undefined;
  return items ? items.map(nestedText).filter(Boolean).join(", ") || undefined : scalarText(node, "");
}

function plainValue(key: string, text: string): string | undefined {
  return text === "" || (key !== "title" && NULL.test(text)) ? undefined : text;
}

// The lines that Inkwell itself writes are read without the YAML parser, which costs ten times
// as much as everything else that opening a file takes.
const SIMPLE_LINE = /^([a-z_]{1,40}): (.+)$/;
const SIMPLE_TEXT = /^[\p{L}\p{N}_/](?:[\p{L}\p{N}\p{M} _./()+'",@?!&=-]|:(?=[^ ]))*(?<! )$/u;
const SIMPLE_QUOTED = /^"[\p{L}\p{N}\p{M} -!#-[\]-~]*"$/u;
const SIMPLE_ITEM = /^[\p{L}\p{N}_][\p{L}\p{N}_./+-]*$/u;

function readSimpleLine(line: string, values: Map<string, RawValue>): boolean {
  if (line === "") return true;
  const [, key, text] = SIMPLE_LINE.exec(line) ?? [];
  if (!key || !text || values.has(key)) return false;
  if (SIMPLE_TEXT.test(text)) values.set(key, plainValue(key, text));
  else if (SIMPLE_QUOTED.test(text)) values.set(key, text.slice(1, -1));
  else {
    const items = text.startsWith("[") && text.endsWith("]") ? text.slice(1, -1).split(", ") : undefined;
    if (!items || !(text === "[]" || items.every((item) => SIMPLE_ITEM.test(item)))) return false;
    values.set(key, items.filter(Boolean));
  }
  return true;
}

/** Keeps the keys that can still be read, so that one typo does not cost the entry its id and links. */
function broken(yaml: string, problem: Problem): Frontmatter {
  const values = new Map<string, RawValue>();
  const text = yaml.slice(0, LIMITS.frontmatterBytes);
  for (const line of text.split(/\r?\n/)) readSimpleLine(line, values);
  for (const [block, key = ""] of problem.tooLarge ? [] : text.matchAll(KEY_BLOCK).take(MOST_RESCUED_KEYS)) {
    if (values.has(key)) continue;
    const document = parseYaml(block);
    // The commonest typo is a title or a reason with a colon and no quotes.
    const asTyped = /^(?:title|deprecated): +([^\s"'[{].*\S)/.exec(block)?.[1];
    const value = document.errors.length ? asTyped : rawValue(key, document.get(key, true), document);
    if (value !== undefined) values.set(key, value);
  }
  return { values, problem };
}

/** A key with the lines that continue its value. */
const KEY_BLOCK = /^([a-z_]{1,40}):.*(?:\r?\n[ \t-].*)*/gm;
const MOST_RESCUED_KEYS = 50;
