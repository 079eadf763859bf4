// A vault holds manuals, indexes, templates and translations, for which advice meant for memories is wrong.

import { words } from "../../base/text.ts";
import { DEFAULT_TYPE, type Entry, fileStem } from "../../entry/entry.ts";
import { bodyOf } from "../../search/document.ts";

const LONGEST_STATEMENT = 600;
/** Wording that is typical of a tutorial. */
const TEACHING = /\b(?:[Yy]our?|I|[Ll]et's|can|See)\b|\]\(http/;
const LINK = /!?\[\[[^[\]\n]*\]\]|!?\[[^[\]\n]*\]\([^()\n]*\)/g;
const SUBHEADING = /^#{2,6} /gm;
const SET_APART = /^(?:```|~~~|`[^`\n]+`$|\||<|>)/m;
const INDEX_NAME = /^(?:_?index|readme|home|summary|contents|toc|changelog)$|\bmoc\b/i;
const LANGUAGE =
  /(?<=^|[/._-])(?:ar|bg|bn|ca|cs|da|de|el|en|es|fa|fi|fr|he|hi|hu|id|it|ja|ko|nl|no|pl|pt|ro|ru|sv|ta|th|tr|uk|vi|zh)(?:[_-][A-Z][A-Za-z]{1,3})?(?=[/.])/g;

export function isTemplate({ key, declaresId }: Entry): boolean {
  return !declaresId && /(?:^|\/)_?templates\/|(?:^|[/ _-])template\.md$/i.test(key);
}

/** A document, as opposed to a note under a heading or two. */
export function hasChapters({ body }: Entry): boolean {
  return (body.match(SUBHEADING)?.length ?? 0) > 1;
}

/** The words outside headings and links. */
export function proseWords(entry: Entry): string[] {
  return words(
    bodyOf(entry)
      .slice(0, 20_000)
      .replace(/^#+ .*/gm, "")
      .replace(LINK, ""),
  );
}

/** Stored as a memory, as opposed to a page that someone keeps in the folder. */
export function isFiled({ declaresId, type, part_of, source }: Entry): boolean {
  return declaresId && (type !== DEFAULT_TYPE || part_of.length > 0 || Boolean(source));
}

/** Filed as a memory, or else a few plain sentences. */
export function isFact(entry: Entry): boolean {
  if (isFiled(entry)) return true;
  const body = bodyOf(entry);
  if (body.length > LONGEST_STATEMENT || SET_APART.test(body) || hasChapters(entry)) return false;
  const paragraphs = body.split(/\n\s*\n/).filter((text) => /^\s*[^\s#]/.test(text));
  return proseWords(entry).length > 0 && (paragraphs.length < 2 || !TEACHING.test(body));
}

export function isIndexPage({ key, body, type }: Entry): boolean {
  if (type !== DEFAULT_TYPE && type !== "reference") return false;
  const lines = body.split("\n").filter((line) => /^\s*[^\s#]/.test(line));
  const listed = lines.filter((line) => /^\s*(?:[-*+|]|\d+[.)]|!?\[)/.test(line) && line.search(LINK) >= 0);
  return INDEX_NAME.test(fileStem(key)) || (listed.length > 2 && listed.length * 2 >= lines.length);
}

/** However alike they are, neither repeats nor corrects the other. */
export function areApart(a: Entry, b: Entry): boolean {
  return isTemplate(a) || isTemplate(b) || areTranslations(a, b);
}

/** Their paths are the same but for the name of a language. */
function areTranslations(a: Entry, b: Entry): boolean {
  const [first, second] = [a, b].map(({ key }) => key.match(LANGUAGE)?.[0]);
  const plain = ({ key }: Entry) => words(key.replace(LANGUAGE, "")).join();
  return first !== second && plain(a) === plain(b);
}
