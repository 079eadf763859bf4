import { InkwellError, invalid } from "../base/errors.ts";
import { isObject, parseJson } from "../base/json.ts";
import { refuseLargeEntry, tooLarge } from "../base/limits.ts";
import { parseTime } from "../base/time.ts";
import { withWhatWasCut } from "./bounds.ts";
import { encode } from "./encoding.ts";
import { titleOf } from "./entry.ts";
import { FIELD_KEYS, type FieldKey, type Fields, isBlank, sameValue } from "./fields.ts";
import { foreignMetadataOf } from "./foreign-metadata.ts";
import { type ParsedFile, parseFile } from "./parse.ts";
import { patchFrontmatter } from "./patch-frontmatter.ts";
import { valueYaml } from "./yaml-text.ts";

/** A key that is absent stays as it is; a blank value removes it. */
export interface Change {
  fields: Fields;
  body?: string;
  /** The result is a new file that only Inkwell reads, so other tools' metadata need not be protected. */
  isCopy?: boolean;
  /** A title that comes from the body's heading may change with it. */
  titleFollows?: boolean;
}

export function renderNew(fields: Fields, body: string): Buffer {
  const lines = FIELD_KEYS.map((key) => {
    const value = fields[key];
    if (value && !isBlank(value)) return `${key}:${valueYaml(key, value)}\n`;
    return key === "tags" ? "tags: []\n" : "";
  });
  const bytes = Buffer.from(`---\n${lines.join("")}---\n\n${body}\n`);
  verify(bytes, { fields, body }, "the new entry");
  return bytes;
}

/** Keys that Inkwell sets automatically. They are skipped, without an error, in a file that cannot take them. */
const BOOKKEEPING: FieldKey[] = ["id", "updated", "checked", "anchors"];

/** The file with this change, and every other byte as it was. */
export function renderChange(file: ParsedFile, path: string, change: Change) {
  refuseBroken(file, path);
  const { body: given = file.body } = change;
  const body = change.isCopy ? given : withForeignMetadata(file, given);
  const fields: Fields = {};
  const title = titleOf(file, path);
  const wanted = withWhatWasCut(change.fields, { ...file.fields, title });
  let checkedObstacle: string | undefined;
  for (const key of FIELD_KEYS) {
    if (!(key in wanted) || sameValue(wanted[key], file.fields[key])) continue;
    const obstacle = !change.isCopy && obstacleTo(key, file);
    if (!obstacle) Object.assign(fields, { [key]: wanted[key] });
    else if (key === "checked") checkedObstacle = obstacle;
    else if (!BOOKKEEPING.includes(key))
      throw invalid(`${path} cannot take ${key}: ${obstacle}; change the file in an editor.`);
  }
  // If the new body would change an inferred title, pin the old title in the frontmatter.
  if (
    !change.titleFollows &&
    !change.fields.title &&
    titleOf({ ...file, body }, path) !== title &&
    !obstacleTo("title", file)
  )
    fields.title = title;

  const spliced = splice(file, fields, body);
  const text = file.bareCr && !spliced.includes("\r") ? spliced.replaceAll("\n", "\r") : spliced;
  const { charset, isDamaged } = file.encoding;
  const inPlace = encode(text, file.encoding);
  // Converting it would keep its misread characters for good.
  if (!inPlace && isDamaged)
    throw invalid(`${path} has bytes that fit no one encoding; save it as UTF-8 in an editor first.`);
  const bytes = inPlace ?? Buffer.from(text);
  verify(bytes, { fields: { ...file.fields, ...fields }, body }, path, file);
  const warnings = [
    !inPlace && `${path} is now UTF-8, since its text cannot be saved in ${charset}.`,
    isDamaged &&
      `${path} had bytes that fit no one encoding, so some characters may be wrong; check it. History has the old bytes.`,
    checkedObstacle && `Changes to what ${path} relies on go unnoticed: ${checkedObstacle}.`,
  ];
  return { bytes, warning: warnings.filter(Boolean).join(" ") || undefined };
}

/** Why setting a key would damage what another tool keeps in the file, if it would. */
function obstacleTo(key: FieldKey, { text, regions, body, fields, values }: ParsedFile): string | undefined {
  const foreign = !regions.yaml && foreignMetadataOf(body);
  if (foreign)
    return `it starts with ${foreign.name}, and Inkwell writes only YAML, which would displace that`;
  if (regions.yaml && isObject(parseJson(text.slice(regions.yaml.start, regions.yaml.end))))
    return "its frontmatter is JSON, and Inkwell writes only YAML";
  const raw = values.get(key);
  // Such as a tick box named `checked`, a list of sources, or Dendron's `updated` in milliseconds.
  const hasOtherShape =
    !(key in fields) &&
    (typeof raw === "object"
      ? !isBlank(raw)
      : ["evidence", "checked", "anchors", "distinct"].includes(key) && raw);
  const isOtherTime = key === "updated" && fields.updated && parseTime(fields.updated) === undefined;
  return hasOtherShape || isOtherTime ? `it uses ${key} for something else` : undefined;
}

/** Keeps another tool's metadata at the top of the new body, unless that has its own. */
function withForeignMetadata({ regions, body: old }: ParsedFile, body: string): string {
  const foreign = !regions.yaml && foreignMetadataOf(old);
  return foreign && foreignMetadataOf(body)?.name !== foreign.name ? `${foreign.text}\n\n${body}` : body;
}

export function refuseBroken({ problem }: Pick<ParsedFile, "problem">, path: string): void {
  if (!problem) return;
  const message = `${path} cannot be changed: line ${problem.line}: ${problem.message}; mend the file in an editor first.`;
  throw new InkwellError(problem.tooLarge ? "too_large" : "invalid", message);
}

function splice({ text, regions, body: oldBody }: ParsedFile, fields: Fields, body: string): string {
  const eol = /\r?\n/.exec(text)?.[0] ?? "\n";
  const rawBody = spliceBody(text.slice(regions.bodyStart), oldBody, body, eol);
  const { yaml } = regions;
  if (!yaml) {
    const frontmatter = patchFrontmatter("", fields, eol);
    // The parser drops one blank line after the closing `---`, so a body that starts with one needs another.
    const gap = /^\r?\n/.test(rawBody) ? eol : "";
    return frontmatter ? `---${eol}${frontmatter}---${eol}${gap}${rawBody}` : rawBody;
  }
  let fence = text.slice(yaml.end, regions.bodyStart);
  if (rawBody && !fence.endsWith("\n")) fence += eol;
  if (/^\r?\n/.test(rawBody) && !/\n\r?\n$/.test(fence)) fence += eol;
  return (
    text.slice(0, yaml.start) +
    patchFrontmatter(text.slice(yaml.start, yaml.end), fields, eol) +
    fence +
    rawBody
  );
}

/** Replaces only the stretch that differs, so that a file with mixed line ends keeps them. */
function spliceBody(raw: string, before: string, after: string, eol: string): string {
  if (before === after) return raw;
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const rawOffset = (offset: number) => {
    let at = 0;
    for (let i = 0; i < offset; i++) at += raw[at] === "\r" && raw[at + 1] === "\n" ? 2 : 1;
    return at;
  };
  const middle = after.slice(head, after.length - tail).replaceAll("\n", eol);
  const result = raw.slice(0, rawOffset(head)) + middle + raw.slice(rawOffset(before.length - tail));
  return raw.endsWith("\n") || (raw && !after.endsWith("\n")) ? result : result + eol;
}

/** Parses the bytes before they are written, and throws unless they give the intended fields and body. */
function verify(
  bytes: Buffer,
  { fields, body }: { fields: Fields; body: string },
  path: string,
  original?: ParsedFile,
): void {
  refuseLargeEntry(bytes.length);
  const result = parseFile(bytes);
  if (result.problem?.tooLarge)
    throw tooLarge("The frontmatter", "64 KB", "move long values into the content");
  const othersKept = [...(original?.values ?? [])].every(
    ([key, value]) => key in fields || JSON.stringify(result.values.get(key)) === JSON.stringify(value),
  );
  const fieldsHold = FIELD_KEYS.every((key) => sameValue(result.fields[key], fields[key]));
  if (result.problem || result.body !== body || !fieldsHold || !othersKept)
    throw invalid(`The change to ${path} would not read back as given; make it in an editor.`);
}
