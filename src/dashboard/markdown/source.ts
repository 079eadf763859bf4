import { HUGO_REF } from "../../entry/conventions/hugo-ref.ts";
import { blankCodeSpans, blocksOf } from "../../entry/markdown.ts";

/** The text at the same length with its code blanked. */
function maskOf(text: string): string {
  let mask = "";
  for (const { kind, start, end } of blocksOf(text)) {
    const block = text.slice(Math.max(start, mask.length), end);
    mask += text.slice(mask.length, start);
    mask += kind === "code" ? " ".repeat(block.length) : blankCodeSpans(block);
  }
  return mask + text.slice(mask.length);
}

/** Hugo's refs become wiki-links, as the server reads them. In a link's address, the wiki-link is the address. */
export function withHugoRefsAsLinks(text: string): string {
  if (!text.includes("{{")) return text;
  const mask = maskOf(text);
  return text.replace(HUGO_REF, (written, opening: string | undefined, page: string, at: number) => {
    if (mask[at] === " ") return written;
    const isAddress = opening || text.endsWith("]: ", at);
    return isAddress ? `${opening ?? ""}${encodeURIComponent(`[[${page.toWellFormed()}]]`)}` : `[[${page}]]`;
  });
}
