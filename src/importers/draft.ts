import { entryAddress } from "../base/entry-address.ts";
import { DEFAULT_TYPE } from "../entry/entry.ts";
import type { Fields } from "../entry/fields.ts";
import type { ParsedFile } from "../entry/parse.ts";
import type { Schema } from "../entry/schema.ts";
import type { CurrentProject } from "../knowledge/caller.ts";

/** One note of another store, on its way to being an entry. */
export interface Draft {
  /** Where it is in the source, as the report names it. */
  origin: string;
  /** The same on every run, which is what makes a second one add nothing. */
  id: string;
  /** Takes the place of `id`, a name that the note gave itself, if that means another entry here. */
  spareId?: string;
  title: string;
  body: string;
  /** The frontmatter to set. What else `original` has stays as it is. */
  fields: Fields;
  original?: { bytes: Buffer; file: ParsedFile };
  /** Where it should lie, below its source's `folder`. Without one it is named as any new entry is. */
  path?: string;
  project?: CurrentProject;
  /** The file's time, in milliseconds. */
  modified?: number;
}

export interface Skip {
  path: string;
  reason: string;
}

/** Everything that was read from a path. */
export interface Source {
  format: string;
  drafts: Draft[];
  skipped: Skip[];
  /** The folder under `entries/` that keeps the notes together. */
  folder?: string;
  /** An export: files that already say the right thing are copied to the byte. */
  verbatim?: boolean;
}

const SYNONYMS = new Map([
  ["user", "preference"],
  ["feedback", "preference"],
  ["convention", "preference"],
  ["debug_note", "diagnostic"],
  ["guide", "procedure"],
]);

/** The schema's type for another store's. A name that the schema lacks lives on as a tag. */
export function typed(schema: Schema, foreign: string | undefined, tags: string[] = []) {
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
