import type { MarkdownIt, StateCore, StateInline } from "markdown-it";
import { percentDecoded } from "../../base/text.ts";
import { redefines, wikiPartsOf } from "../../entry/wiki-links.ts";

/** `[[1]](https://…)` is an ordinary link with brackets in its text. */
const WIKI_LINK = /!?\[\[([^[\]\n]{1,600})\]\](?!\((?:[a-z]{2,8}:|[.#/]))/y;
/** It stands apart from words and quotes, which `100%%` and `LIKE '%%'` do not. */
const COMMENT = /(?<![^\s(])(%%(?:[^%`]|%(?!%)|`[^`]*`){1,5000}?%%)(?![\w'"])/y;
const LINE_BREAK = /<br *\/?> *\n?/iy;
/** The start of a regular expression, such as `^[a-z]+`, which would otherwise be an inline footnote. */
const CHARACTER_CLASS = /(\^)(?=\[(?:[^\s\]]{0,80}(?:a-[fz]|A-[FZ]|\d-\d|\\)|[^\]]{0,80}\][+{$]))/y;

/** A rule that turns each match into one token, whose content is the first group. */
function tokenFor(type: string, pattern: RegExp) {
  return (state: StateInline, silent: boolean): boolean => {
    pattern.lastIndex = state.pos;
    const [written, content = ""] = pattern.exec(state.src) ?? [];
    if (!written || state.pos + written.length > state.posMax) return false;
    if (!silent) Object.assign(state.push(type, "", 0), { content, markup: written });
    state.pos += written.length;
    return true;
  };
}

/** A wiki-link that a definition sends elsewhere gets that address. */
function definedWikiLinks({ tokens, env, md }: StateCore): void {
  const { references = {} } = env as { references?: Record<string, { href: string }> };
  for (const token of tokens.flatMap(({ children }) => children ?? [])) {
    const name = token.type === "wiki_link" && wikiPartsOf(token.content)?.name;
    const href = name && references[md.utils.normalizeReference(name)]?.href;
    const isPath = href && /^[^:#]+\.md$/i.test(href);
    if (isPath && redefines(name, percentDecoded(href))) token.attrSet("href", href);
  }
}

export function inlineRules({ core, inline }: MarkdownIt): void {
  core.ruler.after("inline", "defined_wiki_links", definedWikiLinks);
  inline.ruler.before("link", "wiki_link", tokenFor("wiki_link", WIKI_LINK));
  inline.ruler.before("link", "comment", tokenFor("comment", COMMENT));
  inline.ruler.before("link", "line_break", tokenFor("hardbreak", LINE_BREAK));
  inline.ruler.before("link", "character_class", tokenFor("text", CHARACTER_CLASS));
}
