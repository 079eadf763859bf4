import type { ComponentChildren } from "preact";
import type { LinkTarget } from "../api.ts";
import { entryPath, hashOf, withQuery } from "../paths.ts";
import type { Node } from "./node.ts";
import { hrefOf, textOf, writtenLink } from "./parse.ts";

export type Targets = Map<string, LinkTarget>;

const IMAGE = /\.(?:png|jpe?g|gif|svg|webp|avif|bmp|heic|tiff?|ico|excalidraw)$/i;
/** Known extensions only, since `Node.js` and Dendron's `lang.go` are notes. */
const OTHER_FILE =
  /\.(?:pdf|mp[34]|m4[av]|wav|og[gv]|opus|flac|3gp|mov|mkv|avi|webm|canvas|base|drawio|zip|t?gz|tar|7z|rar|docx?|xlsx?|pptx?|od[tsp]|rtf|epub|[ct]sv|txt|ipynb)$/i;

/** Links only to http(s) and mailto; any other address stays text. */
export function ExternalLink({ href, children }: { href: string; children: ComponentChildren }) {
  if (!/^(?:https?:\/\/|mailto:)/i.test(href)) return <span title={href}>{children}</span>;
  return (
    <a href={href} target="_blank" rel="noopener noreferrer" title={href}>
      {children}
    </a>
  );
}

/** Loading an image would tell its host that the entry was read, so it is a link instead. */
export function Image({ node }: { node: Node }) {
  return (
    <span class="attachment">
      <ExternalLink href={hrefOf(node)}>Image: {textOf(node) || hrefOf(node)}</ExternalLink>
    </span>
  );
}

interface Props {
  node: Node;
  targets?: Targets;
  children: ComponentChildren;
}

export function Link({ node, targets, children }: Props) {
  const [written, href] = [writtenLink(node), hrefOf(node)];
  if (href.startsWith("#")) return <a href={href}>{children}</a>;
  if (!written) return <ExternalLink href={href}>{children}</ExternalLink>;

  const isWiki = node.token.type === "wiki_link";
  const target = targets?.get(written);
  const plainLabel = isWiki ? textOf(node) : children;
  if (target === undefined) return <span class="resolving">{plainLabel}</span>;
  if (target === null) return isWiki ? node.token.markup : children;

  const { entry, deleted, name, fragment } = target;
  // Only the server knows which side of a wiki-link's bar is the label.
  const label = isWiki && !href ? target.label : plainLabel;
  if (entry) {
    const hint = entry.retired ? `${entry.title} (${entry.retired})` : entry.title;
    return (
      <a href={entryPath(entry.id) + hashOf(fragment)} class={entry.retired && "retired"} title={hint}>
        {label}
      </a>
    );
  }
  if (deleted)
    return (
      <a
        class="dangling"
        href={entryPath(deleted.id)}
        title={`${deleted.title} was deleted; click to restore it`}
      >
        {label}
      </a>
    );
  if (!name) return <a href={hashOf(fragment) || "#"}>{label}</a>;
  // An embed whose name has any extension is a file.
  const isEmbeddedFile = node.token.markup.startsWith("!") && /[^.]\.[a-z][a-z\d]{1,4}$/i.test(name);
  if (IMAGE.test(name) || OTHER_FILE.test(name) || (isEmbeddedFile && !name.endsWith(".md"))) {
    const isSize = isWiki && /(?:^|\|)\d+(?:x\d+)?$/.test(target.label);
    return (
      <span class="attachment" title={`${name} is a file, which the dashboard does not open`}>
        {IMAGE.test(name) ? "Image" : "File"}: {isSize ? name : label}
      </span>
    );
  }
  return isWiki ? (
    <a
      class="dangling"
      href={withQuery("/new", { title: name })}
      title="No entry has this title; click to write it"
    >
      {label}
    </a>
  ) : (
    <span
      class="dangling"
      title={name.startsWith("kb:") ? "This entry does not exist" : `${name} is no entry`}
    >
      {label}
    </span>
  );
}
