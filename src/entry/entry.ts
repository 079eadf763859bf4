import { isUuid, shortHash, uuidFrom } from "../base/hash.ts";
import { clip, collapse, words } from "../base/text.ts";
import { parseTime } from "../base/time.ts";
import { type Adr, readAdr } from "./adr/record.ts";
import { isDendron } from "./conventions/dendron.ts";
import { bodyLinksOf, type Metadata, metadataOf } from "./conventions/index.ts";
import { logseqPageName } from "./conventions/logseq.ts";
import { dateInPath, statedDates } from "./dates.ts";
import { type DeprecationCode, deprecationText, isDeprecationCode } from "./deprecation.ts";
import { type Fields, normaliseTags } from "./fields.ts";
import { foreignMetadataOf } from "./foreign-metadata.ts";
import type { Problem } from "./frontmatter.ts";
import { inlineTagsOf } from "./inline-tags.ts";
import type { Link } from "./links.ts";
import { blocksOf } from "./markdown.ts";
import { OLD_DEPRECATIONS } from "./old-sentences.ts";
import type { ParsedFile } from "./parse.ts";
import { withoutPastedData } from "./pasted-data.ts";
import { isMarkedPrivate } from "./privacy.ts";
import { type Properties, propertiesOf, propertyLinksOf, propertyTextOf } from "./properties.ts";
import { globsIn, globsOfRule } from "./rules.ts";
import { headingsOf } from "./sections.ts";

/**
 * The parsed content of one file, independent of any store. Its fields include what the file says outside its
 * YAML, so a write sets only those that `changedFields` returns.
 */
export interface EntryData extends Fields {
  title: string;
  tags: string[];
  type: string;
  part_of: string[];
  /** For a rule: the globs of the files that it applies to. */
  appliesTo?: string[];
  /** The file has no `title` key. */
  titleIsInferred?: boolean;
  /** It has no `type`, although it is named `<id>.md`, as only a server's own entries are. */
  lacksType?: boolean;
  /** The first `# heading` of a file that is titled by its name. Wiki-links may use it. */
  firstHeading?: string;
  body: string;
  /** What search reads in place of a body that holds pasted data. */
  searchBody?: string;
  links: Link[];
  /** How many more links a checkout's file has than are followed. */
  unreadLinks?: number;
  /** Those of `tags` that are only in the text. */
  inlineTags?: string[];
  properties?: Properties;
  /** What search reads of `properties`. */
  propertyText?: string;
  /** The file's name, where a person chose it and it says more than the title. */
  fileName?: string;
  /** Its wiki-links have the label first. */
  isDendron?: boolean;
  /** An architecture decision record. */
  isAdr?: boolean;
  adr?: Adr;
  /** The blank form that ADRs are copied from. It is never current. */
  isTemplate?: boolean;
  /** Set if `deprecated` is one of Inkwell's own reasons. */
  deprecationCode?: DeprecationCode;
  problem?: Problem;
  /** In a repository: a hash of the confirmations that have renewed its `anchors` and `checked`. */
  confirmed?: string;
  /** The charset that it was read in, if it has bytes that do not fit that. */
  damagedCharset?: string;
}

/** An entry in a store. */
export interface Entry extends EntryData {
  /** The file's title, if it is over the limit and `title` is only its start. */
  wholeTitle?: string;
  /** Unique in the store: `claim` or, if another file with that claim outranks this one, an id from the path. */
  id: string;
  /** The id that the file asks for: the one in its frontmatter, else one derived from its path. */
  claim: string;
  /** `claim` is written in the file. */
  declaresId: boolean;
  /** The frontmatter's id where it is ignored, because the file is a copy of a forgotten entry. */
  copiedId?: string;
  /** The path under `entries/`, prefixed with `/<name>/` in a shared repository. Unique in the store. */
  key: string;
  /** The hash of the file's bytes. */
  version: string;
  /** The file's mtime in milliseconds. */
  modified: number;
  /** The file's birth time, which a move keeps and a copy does not; 0 if unknown. */
  born: number;
  /** Stat data (see `stampOf`) for detecting changes; empty if the file was too new for that to be reliable. */
  stamp: string;
}

export const DEFAULT_TYPE = "note";
const TOP_CHARACTERS = 8000;

export function describeFile(file: ParsedFile, path: string): EntryData {
  const { body, problem } = file;
  const metadata = metadataOf(file);
  const { fields } = metadata;
  const data: EntryData = {
    ...fields,
    title: titleOf(file, path, metadata),
    tags: fields.tags ?? [],
    type: fields.type ?? DEFAULT_TYPE,
    part_of: fields.part_of ?? [],
    body,
    links: allLinksOf(file, metadata),
  };
  addInlineTags(data);
  addProperties(data, file);
  addFileName(data, path);
  addAdr(data, metadata, path);
  addDates(data, metadata, path);
  const code = data.deprecated && (OLD_DEPRECATIONS.get(data.deprecated) ?? data.deprecated);
  if (code && isDeprecationCode(code))
    Object.assign(data, { deprecationCode: code, deprecated: deprecationText(code) });
  const searchBody = withoutPastedData(body);
  if (searchBody !== body) data.searchBody = searchBody;
  if (!file.fields.title) data.titleIsInferred = true;
  if (!fields.type && !data.isAdr && fields.id && isUuid(fields.id) && fileStem(path) === fields.id)
    data.lacksType = true;
  const heading =
    !fields.title && data.title === fileStem(path) && headingsOf(body).find(({ level }) => level === 1);
  if (heading && heading.text !== data.title) data.firstHeading = clip(heading.text, 500);
  if (isDendron(file.values)) data.isDendron = true;
  const appliesTo = fields.applies_to ? fields.applies_to.flatMap(globsIn) : globsOfRule(file.values);
  if (appliesTo) data.appliesTo = appliesTo;
  if (isMarkedPrivate(file)) data.private ??= "true";
  if (problem) data.problem = problem;
  else if (file.encoding.isDamaged) data.damagedCharset = file.encoding.charset;
  return data;
}

function allLinksOf(file: ParsedFile, { values }: Metadata): Link[] {
  const [inMetadata, inBody] = [propertyLinksOf(values, file.fields), bodyLinksOf(file)];
  if (inMetadata.length === 0) return inBody;
  const others = new Map(inMetadata.map((link) => [JSON.stringify(link), link]));
  for (const link of inBody) others.delete(JSON.stringify(link));
  return [...inBody, ...others.values().map((link) => ({ ...link, isProperty: true }))];
}

function addInlineTags(data: EntryData): void {
  const stated = new Set(data.tags);
  const inlineTags = inlineTagsOf(data.body).filter((tag) => !stated.has(tag));
  if (inlineTags.length)
    Object.assign(data, { inlineTags, tags: normaliseTags([...data.tags, ...inlineTags]) });
}

/** Only those in YAML: other metadata is part of the body. */
function addProperties(data: EntryData, { values, fields }: ParsedFile): void {
  const properties = propertiesOf(values, fields);
  if (!properties) return;
  data.properties = properties;
  const text = propertyTextOf(properties, data.title, data.body);
  if (text) data.propertyText = text;
}

function addFileName(data: EntryData, path: string): void {
  // Inkwell's own names have the id in them, and may keep a title that has changed since.
  if (data.id && isUuid(data.id) && path.includes(data.id.slice(0, 8))) return;
  const stem = fileStem(path);
  const inTitle = new Set(words(data.title));
  if (words(stem).some((word) => !inTitle.has(word))) data.fileName = stem;
}

function addAdr(data: EntryData, metadata: Metadata, path: string): void {
  const reading = readAdr(metadata, data.body, { path, stem: fileStem(path), title: data.title });
  if (reading === "template") data.isTemplate = true;
  if (typeof reading !== "object") return;
  const { adr, date, retired } = reading;
  Object.assign(data, { isAdr: true, adr, type: "decision" });
  if (date && parseTime(data.created) === undefined) data.created = date;
  if (retired) data.deprecated ??= retired.reason;
  if (retired?.date) data.updated ??= retired.date;
}

function addDates(data: EntryData, { values }: Metadata, path: string): void {
  const [hasCreated, hasUpdated] = [data.created, data.updated].map((text) => parseTime(text) !== undefined);
  if (hasCreated && (hasUpdated || (!data.updated && !data.properties))) return;
  const { created = dateInPath(path), updated } = statedDates(values);
  if (created && !hasCreated) data.created = created;
  if (updated && !hasUpdated) data.updated = updated;
}

export function titleOf(file: ParsedFile, path: string, { fields, values } = metadataOf(file)): string {
  const name = values.get("name");
  return (
    fields.title ??
    ((typeof name === "string" && name.trim()) ||
      logseqPageName(path) ||
      topHeading(file.body) ||
      fileStem(path))
  );
}

/** A `# heading` with nothing above it but comments and metadata. */
function topHeading(body: string): string | undefined {
  const top = body.slice(foreignMetadataOf(body)?.text.length).slice(0, TOP_CHARACTERS);
  // Where the first line is plainly a heading, nothing need be parsed.
  const plain = /^\n*# ([^#\n]+)(?:\n|$)/.exec(top)?.[1];
  const first = plain ? { level: 1, text: plain } : blocksOf(top).find(({ kind }) => kind !== "comment");
  return first?.level === 1 ? clip(collapse(first.text), 500) : undefined;
}

export function fileStem(path: string): string {
  return path
    .slice(path.lastIndexOf("/") + 1)
    .replace(/\.md$/i, "")
    .normalize("NFC");
}

export function idFromPath(path: string): string {
  return uuidFrom(path.normalize("NFC"));
}

export type FileNaming = "slug" | "uuid";

export function fileNameFor(title: string, id: string, naming: FileNaming): string {
  if (naming === "uuid") return `${id}.md`;
  const plain = title.normalize("NFD").replace(/(?<=[a-z])\p{M}+/giu, "");
  const slug = [...words(plain).join("-")].slice(0, 50).join("").replace(/-$/, "");
  return `${slug || "entry"}-${id.slice(0, 8)}.md`;
}

/** The hash of a body that is recorded in `checked`. It ignores reflowing. */
export function fingerprint(body: string): string {
  return shortHash(collapse(body));
}

/** When the entry last changed, for `date`, `since` and sorting. */
export function dateOf(entry: Entry): number {
  return parseTime(entry.updated) ?? parseTime(entry.created) ?? parseTime(entry.valid_at) ?? entry.modified;
}

/** When the fact became true; none if it always was. */
export function validFrom(entry: Fields): number | undefined {
  return parseTime(entry.valid_at) ?? parseTime(entry.created);
}

export function named({ id, title }: Entry): { id: string; title: string } {
  return { id, title };
}
