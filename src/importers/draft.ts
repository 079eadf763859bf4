import { entryAddress } from "../base/entry-address.ts";
import { DEFAULT_TYPE } from "../entry/entry.ts";
import type { Fields } from "../entry/fields.ts";
import type { ParsedFile } from "../entry/parse.ts";
import type { Schema } from "../entry/schema.ts";
import type { CurrentProject } from "../git/repository.ts";

/** A note read from another store, not yet written as an entry. */
export interface Draft {
  /** Where it is in the source, as the report names it. */
  origin: string;
  /** Deterministic, so that a second import adds nothing. */
  id: string;
  /** Replaces `id` if that is a name the note chose itself, and another entry here already has it. */
  fallbackId?: string;
  title: string;
  body: string;
  /** The frontmatter to set. Other keys in `original` are kept. */
  fields: Fields;
  original?: { bytes: Buffer; file: ParsedFile };
  /** Its path below the source's `folder`. If absent, it is named like any new entry. */
  path?: string;
  project?: CurrentProject;
  /** The file's mtime, in milliseconds. */
  modified?: number;
}

export interface Skip {
  path: string;
  reason: string;
}

export interface Source {
  format: string;
  drafts: Draft[];
  skipped: Skip[];
  /** The folder under `entries/` that keeps the notes together. */
  folder?: string;
  /** Set for an Inkwell export, whose unchanged files are copied byte for byte. */
  verbatim?: boolean;
}

const SYNONYMS = new Map([
  ["user", "preference"],
  ["feedback", "preference"],
  ["convention", "preference"],
  ["debug_note", "diagnostic"],
  ["pitfall", "diagnostic"],
  ["guide", "procedure"],
]);

/** Maps another store's type to one in the schema. A name that the schema lacks is kept as a tag. */
export function mapType(schema: Schema, foreign: string | undefined, tags: string[] = []) {
  const name = foreign?.trim().toLowerCase().replace(/\s+/g, "-") || DEFAULT_TYPE;
  const fits = (type = "") => schema.types.get(type)?.membership_target === false;
  const type = [name, SYNONYMS.get(name)].find(fits) ?? DEFAULT_TYPE;
  return { type, tags: type === name ? tags : [...tags, name] };
}

/** A link that keeps the kind of a relation, such as `depends on`. */
export function typedLink(label: string, id: string, relation: string): string {
  const type = (relation.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["related"]).join("-");
  const text = label.replace(/\s+/g, " ").replaceAll("[", "(").replaceAll("]", ")");
  return `[${text}](${entryAddress(id)}#${type})`;
}
