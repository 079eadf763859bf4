import { type ComponentChildren, h } from "preact";
import { useMemo } from "preact/hooks";
import { fold } from "../../base/text.ts";
import { api } from "../api.ts";
import { useRemote } from "../shell/remote.ts";
import { Callout } from "./callout.tsx";
import { BackToMark, Footnote, FootnoteMark } from "./footnote.tsx";
import { Image, Link, type Targets } from "./link.tsx";
import type { Node } from "./node.ts";
import { hrefOf, parse, textOf, writtenLinks } from "./parse.ts";
import { placeOf } from "./places.ts";

// To prevent XSS, an entry is rendered as allowlisted elements and text nodes, never as HTML.
const PLAIN_TAGS = new Set("p blockquote ul li strong em s hr thead tbody tr".split(" "));

const COMMENT_HINT = "Other readers hide this, but agents get it";

interface Props {
  text: string;
  /** The id of the entry that holds the text, which relative links resolve from. */
  from?: string;
  /** A first heading that repeats this title is omitted. */
  title?: string;
}

export function Markdown({ text, from, title }: Props) {
  const nodes = useMemo(() => parse(text), [text]);
  const written = useMemo(() => [...new Set(writtenLinks(nodes))], [nodes]);
  const { data: targets } = useRemote(async (): Promise<Targets> => {
    const found = written.length ? await api.links(written, from) : [];
    return new Map(written.map((link, i) => [link, found[i] ?? null]));
  }, [written, from]);
  return useMemo(() => {
    const [first, ...rest] = nodes;
    const repeatsTitle = first?.token.tag === "h1" && fold(textOf(first)) === fold(title ?? "");
    return (
      <div class="prose">
        {repeatsTitle && <div class="top" {...placeOf(first)} />}
        {show(repeatsTitle ? rest : nodes, targets)}
      </div>
    );
  }, [nodes, targets, title]);
}

function show(nodes: Node[], targets: Targets | undefined): ComponentChildren[] {
  return nodes.map((node) => element(node, show(node.children, targets), targets));
}

function element(node: Node, children: ComponentChildren[], targets: Targets | undefined): ComponentChildren {
  const { token } = node;
  const { tag, content } = token;
  const place = placeOf(node);
  switch (token.type) {
    case "inline":
      return children;
    case "comment":
      return h(token.block ? "div" : "span", { class: "comment", title: COMMENT_HINT }, content);
    case "comment_open":
      return h("div", { class: "comment", title: COMMENT_HINT }, content, children);
    case "html":
      if (tag === "hr") return <hr />;
      return h(tag, { open: tag === "details", tabIndex: tag === "pre" ? 0 : undefined, ...place }, children);
    case "softbreak":
    case "hardbreak":
      return <br />;
    case "code_inline":
      return <code>{content}</code>;
    case "fence":
    case "code_block":
      return h("pre", { tabIndex: 0, ...place }, <code>{content}</code>);
    case "wiki_link":
    case "link_open":
      if (token.type === "link_open" && !hrefOf(node)) return <span {...place}>{children}</span>;
      return (
        <Link node={node} targets={targets}>
          {children}
        </Link>
      );
    case "image":
      return <Image node={node} />;
    case "heading_open":
      return h(`h${Math.min(6, Math.max(2, Number(tag[1])))}`, place, children);
    case "ordered_list_open":
      return (
        <ol start={Number(token.attrGet("start") ?? 1)} {...place}>
          {children}
        </ol>
      );
    case "table_open":
      return h("div", { class: "scrolls", tabIndex: 0, ...place }, <table>{children}</table>);
    case "th_open":
    case "td_open":
      return h(tag, { ...layoutOf(node), ...place }, children);
    case "callout":
      return <Callout node={node} parts={children} />;
    case "footnote_ref":
      return <FootnoteMark node={node} />;
    case "footnote_block_open":
      return (
        <ol class="footnotes" aria-label="Footnotes">
          {children}
        </ol>
      );
    case "footnote_open":
      return <Footnote node={node}>{children}</Footnote>;
    case "footnote_anchor":
      return <BackToMark node={node} />;
    default:
      if (isEmptied(node)) return null;
      if (token.hidden) return token.attrs ? <span {...place}>{children}</span> : children;
      return PLAIN_TAGS.has(tag) ? h(tag, place, children) : content;
  }
}

function layoutOf({ token }: Node) {
  const span = (name: string) => Number(token.attrGet(name)) || undefined;
  const side = /center|right/.exec(String(token.attrGet("style") ?? token.attrGet("align")))?.[0];
  return { class: side, colSpan: span("colspan"), rowSpan: span("rowspan") };
}

/** A paragraph or a row that held only a callout's title or a block's id. */
function isEmptied({ token, children }: Node): boolean {
  const isBlank = (node: Node): boolean =>
    node.token.type === "inline"
      ? !node.token.content
      : node.token.tag === "td" && node.children.every(isBlank);
  return (token.tag === "p" || token.tag === "tr") && !token.attrs && children.every(isBlank);
}
