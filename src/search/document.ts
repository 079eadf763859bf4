import { LIMITS } from "../base/limits.ts";

/** What search needs of an entry. */
export interface SearchDocument {
  /** Unique, and stable while the file stays where it is. */
  key: string;
  /** Changes whenever the file does. */
  version: string;
  id?: string;
  type?: string;
  title: string;
  /** If present, its words are searched in place of those of `title`. */
  wholeTitle?: string;
  tags: string[];
  aliases?: string[];
  cues?: string[];
  body: string;
  /** If present, it is searched in place of `body`. */
  searchBody?: string;
  /** Other frontmatter, which is searched as the end of the body. */
  propertyText?: string;
  fileName?: string;
}

export type Searchable = Omit<SearchDocument, "key" | "version">;

/** Of a hand-written file's cues, only so many get a vector. */
export function embeddedCuesOf({ cues = [] }: Pick<Searchable, "cues">): string[] {
  return cues.slice(0, LIMITS.cues);
}

/** The names that an entry goes by and its cues, a line each. */
export function namesTextOf(document: Searchable): string {
  const { tags, aliases = [], cues = [], fileName, wholeTitle: title = document.title } = document;
  let head = fileName ? `${title}\n${fileName}` : title;
  for (const name of tags) head += `\n${name}`;
  for (const name of aliases) head += `\n${name}`;
  for (const cue of cues) head += `\n${cue}`;
  return head;
}

export function bodyOf(document: Pick<Searchable, "body" | "searchBody" | "propertyText">): string {
  const { body, searchBody = body, propertyText } = document;
  if (!propertyText) return searchBody;
  return searchBody.trim() ? `${searchBody}\n\n${propertyText}` : propertyText;
}
