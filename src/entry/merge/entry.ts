import { attempt, InkwellError } from "../../base/errors.ts";
import { mergeWhole } from "../../base/merge.ts";
import { encode } from "../encoding.ts";
import { FIELD_KEYS, type FieldKey } from "../fields.ts";
import { type ParsedFile, parseFile } from "../parse.ts";
import { isMarkedPrivate } from "../privacy.ts";
import { renderChange } from "../render.ts";
import { mergeField } from "./fields.ts";
import { mergeText } from "./text.ts";

interface MergedEntry {
  bytes: Buffer;
  /** The frontmatter keys (or "content") that conflicted; theirs won there. */
  clashes: string[];
}

type Sides = [base: ParsedFile, ours: ParsedFile, theirs: ParsedFile];

/** Three-way merges our changes into their file. Without a base, differing bodies conflict. */
export function mergeEntry(base: Buffer | undefined, ours: Buffer, theirs: Buffer): MergedEntry {
  if (ours.equals(theirs) || base?.equals(ours)) return { bytes: theirs, clashes: [] };
  if (base?.equals(theirs)) return { bytes: ours, clashes: [] };
  const sides: Sides = [parseFile(base ?? Buffer.alloc(0)), parseFile(ours), parseFile(theirs)];
  // Git may have converted the line endings.
  const [baseText, ourText, theirText] = sides.map(({ text }) => text.replaceAll("\r\n", "\n"));
  if (ourText === baseText || ourText === theirText) return { bytes: theirs, clashes: [] };
  if (theirText === baseText) return { bytes: ours, clashes: [] };

  const unmergeable = { bytes: theirs, clashes: ["content"] };
  if (sides[1].problem || sides[2].problem) return unmergeable;
  // It fails if the result would be too large, or would not parse back.
  const merged = attempt(() => mergeParts(sides, base !== undefined), InkwellError) ?? unmergeable;
  // Our private text must not end up in a file without the mark.
  return isMarkedPrivate(sides[1]) && !isMarkedPrivate(parseFile(merged.bytes)) ? unmergeable : merged;
}

function mergeParts(sides: Sides, hasBase: boolean): MergedEntry {
  const [base, ours, theirs] = sides;
  const known = FIELD_KEYS.filter((key) => sides.every((file) => isUnderstood(file, key)));
  const { file, clashes } = mergeOtherKeys(sides, known);
  const fields = known.map((key) => {
    const { value, clashed } = mergeField(key, base.fields, ours.fields, theirs.fields);
    if (clashed) clashes.push(key);
    return [key, value ?? ""];
  });
  const body = (hasBase ? mergeText : mergeWhole<string>)(base.body, ours.body, theirs.body);
  if (body.clashed) clashes.push("content");
  // Without a title field the title is the heading, so replace the body first.
  const change = { fields: Object.fromEntries(fields), body: body.value };
  const withBody = file.fields.title ? file : bodyReplaced(file, body.value);
  return { bytes: renderChange(withBody, "", change).bytes, clashes };
}

/** False for a known key whose value has an unexpected shape; it is merged as text, like an unknown key. */
function isUnderstood({ fields, values }: ParsedFile, key: FieldKey): boolean {
  return key in fields || Object.keys(values.get(key) ?? "").length === 0;
}

/** Merges our changes to frontmatter comments and unknown keys into their file. */
function mergeOtherKeys(sides: Sides, known: string[]): { file: ParsedFile; clashes: string[] } {
  const [base, ours, theirs] = [blocksOf(sides[0]), blocksOf(sides[1]), blocksOf(sides[2])];
  const clashes: string[] = [];
  const merged = [...new Set([...theirs.keys(), ...ours.keys()])].map((key) => {
    if (known.includes(key)) return theirs.get(key);
    const [before, mine, other] = [base.get(key), ours.get(key), theirs.get(key)];
    const { value, clashed } =
      before && mine && other ? mergeText(before, mine, other) : mergeWhole(before, mine, other);
    if (clashed) clashes.push(key);
    return value;
  });
  const lines = merged.filter((block) => block !== undefined).join("\n");
  const file = sides[2];
  if (lines === [...theirs.values()].join("\n")) return { file, clashes };
  const { yaml } = file.regions;
  const [head, tail] = yaml ? [file.text.slice(0, yaml.start), file.text.slice(yaml.end)] : ["", file.text];
  const middle = yaml ? lines && `${lines}\n` : `---\n${lines}\n---\n\n`;
  return { file: withText(file, head, middle, tail), clashes };
}

/** The file with these top-level keys as `other` has them, whatever their shape. */
export function withKeysOf(file: ParsedFile, other: ParsedFile, keys: string[]): ParsedFile {
  const rest = [...blocksOf(file).keys(), ...blocksOf(other).keys()].filter((key) => !keys.includes(key));
  return mergeOtherKeys([file, other, file], rest).file;
}

/** Each top-level key with the lines under it, and each comment line, in the file's order. */
function blocksOf({ text, regions: { yaml } }: ParsedFile): Map<string, string> {
  const source = yaml ? text.slice(yaml.start, yaml.end).replaceAll("\r\n", "\n").replace(/\n$/, "") : "";
  const blocks = new Map<string, string>();
  for (const block of source ? source.split(/\n(?=[^\s-])/) : []) {
    const [line = ""] = block.split("\n", 1);
    let key = /^["']?([^#].*?)["']?\s*:(?:\s|$)/.exec(line)?.[1]?.toLowerCase() ?? line;
    while (blocks.has(key)) key += " ";
    blocks.set(key, block);
  }
  return blocks;
}

function bodyReplaced(file: ParsedFile, body: string): ParsedFile {
  return body === file.body
    ? file
    : withText(file, file.text.slice(0, file.regions.bodyStart), `${body}\n`, "");
}

/** Re-parses the file as `head + middle + tail`, keeping its line endings and encoding. */
function withText(file: ParsedFile, head: string, middle: string, tail: string): ParsedFile {
  const text = head + middle.replaceAll("\n", /\r?\n/.exec(file.text)?.[0] ?? "\n") + tail;
  return parseFile(encode(text, file.encoding) ?? Buffer.from(text));
}
