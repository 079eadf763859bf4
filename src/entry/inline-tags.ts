import { normaliseTags } from "./fields.ts";
import { blocksOf, proseOf } from "./markdown.ts";

const MAY_HAVE_TAG = /(?:^|\s)#[^\s#]/;
// The second form is Logseq's, for a tag of several words.
const TAG =
  /(?<=^|\s)#(?:([\p{L}\p{N}_][\p{L}\p{N}\p{M}_/-]{0,99})(?![\p{L}\p{N}#(={])|\[\[([^[\]\n]{1,100})\]\])/gu;
/** Links and HTML tags, in which a `#` starts an anchor or a colour. */
const MARKUP = /(?<!#)\[\[[^[\]\n]*\]\]|\[[^[\]\n]*\]\([^()\n]*\)|<[a-z][^<>]*>/gi;
const NUMBER = /^[\d/_-]+(?:st|nd|rd|th|s)?$/i;
const COLOUR_OR_HASH = /^(?:(?=.*\d)(?:[\da-f]{3}|[\da-f]{6,40})|([a-f])\1\1(?:[a-f]{3})?)$/i;
const DIRECTIVE = /^(?:include|define|undef|if|ifdef|ifndef|else|elif|endif|pragma|region|endregion)$/;

/** The `#tags` in a body's prose. */
export function inlineTagsOf(body: string): string[] {
  if (!body.includes("#") || !MAY_HAVE_TAG.test(body)) return [];
  const tags = blocksOf(body)
    .filter(({ kind }) => kind !== "html")
    .flatMap((block) => [...proseOf(block).replace(MARKUP, "_").matchAll(TAG)])
    .map(([, word, phrase]) => phrase ?? word?.replace(/[/-]+$/, "") ?? "")
    .filter((tag) => !NUMBER.test(tag) && !COLOUR_OR_HASH.test(tag) && !DIRECTIVE.test(tag));
  return normaliseTags(tags);
}

/** `tags` without those that the entry has only in its text, which never go into its frontmatter. */
export function withoutInlineTags({ inlineTags }: { inlineTags?: string[] }, tags: string[]): string[] {
  const inline = inlineTags && new Set(inlineTags);
  return inline ? tags.filter((tag) => !inline.has(tag)) : tags;
}

/** `garden` takes in `garden/pond`. */
export function hasTag({ tags }: { tags: string[] }, wanted: string): boolean {
  return tags.some((tag) => tag.startsWith(wanted) && (tag === wanted || tag[wanted.length] === "/"));
}
