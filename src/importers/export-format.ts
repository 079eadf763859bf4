import { uuidFrom } from "../base/hash.ts";
import { isObject } from "../base/json.ts";
import { parseTime } from "../base/time.ts";
import { describeFile, type Entry, titleOf } from "../entry/entry.ts";
import { isEvidenceList, toEvidence } from "../entry/evidence.ts";
import {
  FIELD_KEYS,
  type FieldKey,
  type Fields,
  type RawValue,
  sameValue,
  toFields,
} from "../entry/fields.ts";
import { withoutInlineTags } from "../entry/inline-tags.ts";
import { parseFile } from "../entry/parse.ts";
import { normaliseContent } from "../entry/regions.ts";
import { pathInRoot } from "../store/root.ts";
import type { Draft, Skip, Source } from "./draft.ts";
import { type JsonRecord, textIn } from "./json-records.ts";
import { datesIn } from "./record-dates.ts";

// A record holds an entry twice: as fields, for scripts, and as the file's raw text, so that unknown keys and
// comments survive a round trip. Where a script has changed a field, the field wins.

export function toRecord(entry: Entry, bytes: Buffer): object {
  const { text, regions } = parseFile(bytes);
  const frontmatter = text.slice(0, regions.bodyStart);
  const isPlain = bytes.equals(plainFile(frontmatter, entry.body));
  return {
    ...Object.fromEntries(FIELD_KEYS.map((key) => [key, entry[key]])),
    title: entry.wholeTitle ?? entry.title,
    content: entry.body,
    path: pathInRoot(entry.key),
    modified: new Date(entry.modified).toISOString(),
    ...(isPlain ? { frontmatter } : { bytes: bytes.toString("base64") }),
  };
}

export function isExportRecord({ value }: JsonRecord): boolean {
  return textIn(value.title) !== undefined && typeof value.content === "string";
}

export function readExport(records: JsonRecord[]): Source {
  const drafts: Draft[] = [];
  const skipped: Skip[] = [];
  for (const record of records) {
    if (isExportRecord(record)) drafts.push(draftOf(record));
    else skipped.push({ path: record.origin, reason: "it has no title or no content" });
  }
  return { format: "inkwell", drafts, skipped, verbatim: true };
}

function draftOf({ origin, value }: JsonRecord): Draft {
  const items = [value.evidence].flat();
  const evidence = isEvidenceList(items) ? items.map(toEvidence) : undefined;
  const given = toFields(new Map(FIELD_KEYS.map((key) => [key, rawValue(value[key])])), evidence);
  const [content = "", path, frontmatter, encoded] = [
    value.content,
    value.path,
    value.frontmatter,
    value.bytes,
  ].map(textIn);
  const id = given.id ?? uuidFrom(`import:${JSON.stringify([given.title, given.part_of, content])}`);
  const draft = { origin, id, path, modified: parseTime(textIn(value.modified)) };
  if (encoded === undefined && frontmatter === undefined) {
    const fields = { ...given, ...datesIn(value) };
    return { ...draft, title: given.title ?? "Untitled", fields, body: normaliseContent(content) };
  }

  const bytes =
    encoded === undefined ? plainFile(frontmatter ?? "", content) : Buffer.from(encoded, "base64");
  const file = parseFile(bytes);
  const own = describeFile(file, path ?? "");
  const isGiven = (key: FieldKey) => key !== "id" && key in value && !sameValue(given[key], own[key]);
  const fields = { ...given, tags: given.tags && withoutInlineTags(own, given.tags) };
  const changed = FIELD_KEYS.filter(isGiven);
  return {
    ...draft,
    title: given.title ?? titleOf(file, path ?? "Untitled"),
    fields: Object.fromEntries(changed.map((key) => [key, fields[key]])) as Fields,
    body: content === file.body ? content : normaliseContent(content),
    original: { bytes, file },
  };
}

function plainFile(frontmatter: string, content: string): Buffer {
  return Buffer.from(`${frontmatter}${content}\n`);
}

function rawValue(value: unknown): RawValue {
  if (Array.isArray(value)) return value.flatMap((item) => textIn(item) ?? []);
  if (!isObject(value)) return textIn(value);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, textIn(item) ?? ""]));
}
