import { type Fields, toFields, type Values } from "../fields.ts";
import { foreignMetadataOf } from "../foreign-metadata.ts";
import { type Link, linksOf } from "../links.ts";
import type { ParsedFile } from "../parse.ts";
import { isDendron, withLabelsLast } from "./dendron.ts";
import { hugoMetadata, withRefsAsWikiLinks } from "./hugo.ts";
import { logseqMetadata } from "./logseq.ts";

export interface Metadata {
  values: Values;
  fields: Fields;
}

/** A file's YAML frontmatter or, without any, what its tool keeps at the top. That sets no id, type or project. */
export function metadataOf(file: ParsedFile): Metadata {
  const header = !file.regions.yaml && foreignMetadataOf(file.body);
  const values = header && (hugoMetadata(header.text) ?? logseqMetadata(header.text));
  if (!values) return file;
  const names = [...values].filter(([key]) => ["title", "tags", "aliases"].includes(key));
  return { values, fields: toFields(new Map(names)) };
}

/** A note may write its links in its tool's own way. */
export function bodyLinksOf({ body, values }: ParsedFile): Link[] {
  const text = withRefsAsWikiLinks(body);
  return linksOf(text === body && isDendron(values) ? withLabelsLast(body) : text);
}
