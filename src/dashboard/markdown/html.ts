// HTML in an entry becomes nodes like Markdown's own. It never reaches the browser as HTML, so it loads and runs nothing.
import { Parser } from "htmlparser2";
import MarkdownIt, { type Token } from "markdown-it";
import type { Node } from "./node.ts";

/** The tags that are rendered. Any other stays text. */
const TAGS = new Set(
  `a abbr b blockquote br caption center cite code dd del details dfn div dl dt em figcaption figure h1 h2 h3 h4 h5 h6
  hr i img ins kbd li mark ol p pre q s samp small span strike strong sub summary sup table tbody td tfoot th thead tr
  tt u ul var`.split(/\s+/),
);
const VOID = new Set(["br", "hr", "img"]);
const LITERAL = new Set(["pre", "code", "kbd", "samp", "tt"]);
/** The tags that Markdown has a token for. */
const TYPES: Record<string, string> = {
  a: "link_open",
  img: "image",
  br: "hardbreak",
  ol: "ordered_list_open",
  table: "table_open",
  td: "td_open",
  th: "th_open",
  ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((level) => [`h${level}`, "heading_open"])),
};
/** Attributes that say nothing to a reader, or that the element shows. Any other is shown as a comment. */
const SILENT =
  /^(?:\w+ (?:open|v?align|width|height|border|cell(?:padding|spacing)|(?:col|row)span|start|scope|target|rel|id|name)=[\w%.-]{0,30}$|a href=|img (?:src|alt)=)/;
const MARKUP =
  /<!--[\s\S]*?(?:-->|$)|<\/(\w+)\s*>|<(\w+)(?:\s+[\w:-]+(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+))?)*\s*\/?>|</g;
const DEEPEST = 40;

function nodeOf(type: string, fields: Partial<Token>): Node {
  return { token: Object.assign(new MarkdownIt.Token(type, "", 0), fields), children: [] };
}

const isComment = ({ token }: Node) => token.type === "comment";

/** Within a line, a tag without its other half is being talked about: "use a <table>". */
function isPairedAmong(nodes: Node[]): (tag: string) => boolean {
  const written = nodes.flatMap(({ token }) => (token.type === "html_inline" ? token.content : []));
  const marks = new Set(written.map((html) => /^<(\/?\w+)/.exec(html)?.[1]?.toLowerCase()));
  return (tag) => VOID.has(tag) || (marks.has(tag) && marks.has(`/${tag}`));
}

/** Nests siblings by the HTML among them, which may open in one block and close in another. */
export function withHtml(nodes: Node[], parseText: (text: string) => Node[]): Node[] {
  if (!nodes.some(({ token }) => token.type.startsWith("html_"))) return nodes;
  const root = nodeOf("inline", {});
  const open = [root];
  const add = (...added: Node[]) => (open[DEEPEST] ?? open.at(-1))?.children.push(...added);
  let text = "";
  let attributes: [string, string][] = [];
  const endText = () => {
    const isLiteral = open.some(({ token }) => LITERAL.has(token.tag));
    // A line break beside a tag is only layout.
    const flowed = text.replace(/^\s+|(?<=\S)\s+$/g, " ");
    if (text && isLiteral) add(nodeOf("text", { content: text.replace(/^\n/, "") }));
    else if (text) add(...parseText(flowed));
    text = "";
  };
  const parser = new Parser({
    ontext(part) {
      text += part;
    },
    oncomment(content) {
      endText();
      add(nodeOf("comment", { content: `<!--${content}-->` }));
    },
    onattribute: (name, value) => attributes.push([name, value]),
    onopentag(tag, { alt = "" }) {
      endText();
      const isSilent = ([name, value]: [string, string], i: number) =>
        SILENT.test(`${tag} ${name}=${value}`) && attributes.findIndex(([other]) => other === name) === i;
      const others = attributes.filter((pair, i) => !isSilent(pair, i));
      const note = others.map(([name, value]) => (value ? `${name}="${value}"` : name)).join(" ");
      const attrs = attributes.filter(([name]) =>
        /^(?:href|src|align|(?:col|row)span|start|id|name)$/.test(name),
      );
      const node = nodeOf(TYPES[tag] ?? "html", { tag, attrs, content: tag === "img" ? alt : "" });
      const comment = note ? [nodeOf("comment", { content: note })] : [];
      add(node);
      if (VOID.has(tag)) add(...comment);
      open.push(node);
      if (!VOID.has(tag)) add(...comment);
      attributes = [];
    },
    onclosetag() {
      endText();
      const { token, children } = open.pop() ?? root;
      // Before a cell, a comment would take its column.
      if (token.tag === "tr") children.sort((a, b) => Number(isComment(a)) - Number(isComment(b)));
    },
  });

  const isPaired = isPairedAmong(nodes);
  for (const node of nodes) {
    const { type, content } = node.token;
    if (!type.startsWith("html_")) {
      add(node);
      continue;
    }
    const escaped = (markup: string, closed?: string, opened?: string) => {
      const tag = (closed ?? opened ?? "").toLowerCase();
      const isRendered = TAGS.has(tag) && (type === "html_block" || isPaired(tag));
      return isRendered || markup.startsWith("<!--") ? markup : markup.replaceAll("<", "&lt;");
    };
    // A block that starts with a comment or with text still needs lines of its own.
    const isLoose =
      type === "html_block" && !TAGS.has(/^\s*<\/?(\w+)/.exec(content)?.[1]?.toLowerCase() ?? "");
    const isOpenComment = content.lastIndexOf("<!--") > content.lastIndexOf("-->");
    const html = content.replace(MARKUP, escaped) + (isOpenComment ? "-->" : "");
    parser.write(isLoose ? `<div>${html}</div>` : html);
    endText();
  }
  parser.end();
  return root.children;
}
