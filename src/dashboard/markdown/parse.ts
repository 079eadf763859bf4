import Slugger from "github-slugger";
import MarkdownIt, { type Token } from "markdown-it";
import footnotes from "markdown-it-footnote";
import { percentDecoded } from "../../base/text.ts";
import { wikiPartsOf } from "../../entry/wiki-links.ts";
import { asideRules } from "./asides.ts";
import { blockRules } from "./block-rules.ts";
import { withHtml } from "./html.ts";
import { inlineRules } from "./inline-rules.ts";
import type { Node } from "./node.ts";
import { withHugoRefsAsLinks } from "./source.ts";

const parser = new MarkdownIt({ html: true, linkify: true })
  .use(footnotes)
  .use(inlineRules)
  .use(blockRules)
  .use(asideRules);
/** For the text between the tags of a block of HTML. */
const textParser = new MarkdownIt({ html: false, linkify: true }).use(inlineRules);
// Do not linkify bare names: `main.rs` and `README.md` are more often files than hosts.
for (const { linkify } of [parser, textParser]) linkify.set({ fuzzyLink: false, fuzzyEmail: false });

const parseText = (text: string) => nest(textParser.parseInline(text, {}));

export function parse(markdown: string): Node[] {
  const nodes = nest(parser.parse(withHugoRefsAsLinks(markdown), {}));
  addSlugs(nodes, new Slugger());
  return nodes;
}

function nest(tokens: Token[]): Node[] {
  const top: Node[] = [];
  const open: Node[] = [];
  for (const token of tokens) {
    const closed = token.nesting < 0 && open.pop();
    if (closed) closed.children = withHtml(closed.children, parseText);
    if (token.nesting < 0) continue;
    const node = { token, children: nest(token.children ?? []) };
    (open.at(-1)?.children ?? top).push(node);
    if (token.nesting > 0) open.push(node);
  }
  return withHtml(top, parseText);
}

function addSlugs(nodes: Node[], slugger: Slugger): void {
  for (const node of nodes) {
    if (node.token.type === "heading_open") node.slug = slugger.slug(headingTextOf(node));
    else addSlugs(node.children, slugger);
  }
}

/** GitHub leaves a heading's images and HTML tags out of its slug. */
function headingTextOf({ token, children }: Node): string {
  if (token.type === "image" || token.type === "comment") return "";
  if (token.type === "text") return token.content.replace(/<\/?[a-z][^<>]*>/gi, "");
  return children.length ? children.map(headingTextOf).join("") : token.content;
}

export function textOf({ token, children }: Node): string {
  if (token.type === "wiki_link") return wikiPartsOf(token.content)?.label ?? token.markup;
  return children.length ? children.map(textOf).join("") : token.content;
}

export const hrefOf = ({ token }: Node) => String(token.attrGet("href") ?? token.attrGet("src") ?? "");

/** If a link may point to an entry, its Markdown source, which the server resolves as it does for the graph. */
export function writtenLink(node: Node): string | undefined {
  const { type, content } = node.token;
  if (type === "wiki_link" && !hrefOf(node)) return `[[${content}]]`;
  if ((type !== "wiki_link" && type !== "link_open") || !hrefOf(node)) return undefined;
  const [, page, fragment] = /^\[\[(.+)\]\](#.*)?$/.exec(percentDecoded(hrefOf(node))) ?? [];
  if (page) return `[[${page}${fragment ?? ""}]]`;
  const isInternal = /^(?:kb:\/\/|(?![a-z][a-z0-9+.-]*:|\/\/|#))/i.test(hrefOf(node));
  return isInternal ? `[link](<${hrefOf(node)}>)` : undefined;
}

export function writtenLinks(nodes: Node[]): string[] {
  return nodes.flatMap((node) => writtenLink(node) ?? writtenLinks(node.children));
}
