import MarkdownIt, { type StateBlock } from "markdown-it";
import { foreignMetadataOf } from "./foreign-metadata.ts";

/** A heading, paragraph, table row, or block of code, HTML or comment, wherever it is nested. */
export interface Block {
  kind: "heading" | "text" | "html" | "code" | "comment";
  start: number;
  /** Excludes the final newline. */
  end: number;
  /** Without the marks of a heading, or of the lists and quotes around it. */
  text: string;
  /** For a heading that starts a section, 1 to 6. One inside a list or a quote starts none. */
  level?: number;
}

// markdown-it takes quadratic time over quotes that alternate with unquoted lines. Past this many
// such lines in one text, each ends its quote.
const MAX_LAZY_LINES = 1000;

let parser: ReturnType<typeof createParser> | undefined;

/** CommonMark with tables and Obsidian's comments. Only blocks are parsed, which is the cheap part. */
function createParser() {
  const markdown = new MarkdownIt({ html: true });
  markdown.core.ruler.enableOnly(["block"]);
  // As paragraphs, link definitions stay in the text for `linksOf` to read.
  markdown.block.ruler.disable("reference");
  markdown.block.ruler.before("fence", "comment", obsidianComment, { alt: ["paragraph"] });
  markdown.block.ruler.push("lazy_limit", isPastLazyLimit, { alt: ["blockquote"] });
  return markdown;
}

/** The blocks of a body, in order. Another tool's fenced metadata at the top is a comment. */
export function blocksOf(body: string): Block[] {
  const lineStarts = [0];
  for (let at = body.indexOf("\n"); at >= 0; at = body.indexOf("\n", at + 1)) lineStarts.push(at + 1);
  const metadata = foreignMetadataOf(body);
  const skipped = metadata?.isFenced ? metadata.text : "";
  const blocks: Block[] = skipped ? [{ kind: "comment", start: 0, end: skipped.length, text: skipped }] : [];

  parser ??= createParser();
  const tokens = parser.parse(skipped.replace(/[^\n]+/g, "") + body.slice(skipped.length), { lazyLines: 0 });
  for (const [i, { type, map, content, tag, level }] of tokens.entries()) {
    if (!map) continue;
    const [start, end] = [lineStarts[map[0]] ?? 0, (lineStarts[map[1]] ?? body.length + 1) - 1];
    const add = (kind: Block["kind"], text: string) => blocks.push({ kind, start, end, text });
    const inline = tokens[i + 1]?.content ?? "";
    if (type === "heading_open" && level === 0)
      blocks.push({ kind: "heading", start, end, text: inline, level: Number(tag[1]) });
    else if (type === "heading_open" || type === "paragraph_open") add("text", inline);
    else if (type === "tr_open") add("text", body.slice(start, end));
    else if (type === "fence" || type === "code_block") add("code", content);
    else if (type === "comment") add("comment", content);
    else if (type === "html_block") add(kindOfHtml(content), content);
  }
  return blocks;
}

/** Text after the end of a script or comment, on its last line, is in the same block and makes it "html". */
function kindOfHtml(html: string): Block["kind"] {
  const text = html.trim();
  const isAllOf = (close: RegExp) => {
    const found = close.exec(text);
    return !found || found.index + found[0].length === text.length;
  };
  if (/^<(?:pre|script|style|textarea)\b/i.test(text))
    return isAllOf(/<\/(?:pre|script|style|textarea)>/i) ? "code" : "html";
  return text.startsWith("<!--") && isAllOf(/-->/) ? "comment" : "html";
}

/** From a line that starts with `%%` to the line that closes it. */
function obsidianComment(state: StateBlock, first: number, limit: number, silent: boolean): boolean {
  const start = (state.bMarks[first] ?? 0) + (state.tShift[first] ?? 0);
  const isCode = (state.sCount[first] ?? 0) - state.blkIndent >= 4;
  const close = !isCode && state.src.startsWith("%%", start) ? state.src.indexOf("%%", start + 2) : -1;
  if (close <= (state.eMarks[first] ?? 0) || close > (state.eMarks[limit - 1] ?? 0)) return false;
  if (silent) return true;
  let last = first;
  while ((state.eMarks[last] ?? close) < close) last++;
  state.line = last + 1;
  state.push("comment", "", 0).map = [first, state.line];
  return true;
}

function isPastLazyLimit({ env }: StateBlock, _line: number, _limit: number, silent: boolean): boolean {
  return silent && ++(env as { lazyLines: number }).lazyLines > MAX_LAZY_LINES;
}

/** The lines that are neither code nor comment, with their list and quote marks. */
export function* proseLines(body: string): Generator<{ start: number; text: string }> {
  for (const { kind, start, end } of blocksOf(body)) {
    if (kind === "code" || kind === "comment") continue;
    for (const line of body.slice(start, end).matchAll(/[^\n]+/g))
      yield { start: start + line.index, text: line[0] };
  }
}

/** A block's text with its code spans and comments blanked. Code inside a wiki-link is part of a name, and stays. */
export function proseOf({ kind, text }: Block): string {
  if (kind === "code" || kind === "comment") return "";
  const prose = blankCodeSpans(text).replace(/\[\[[^[\]\n]{1,600}\]\]/g, (link, at: number) => {
    const written = text.slice(at, at + link.length);
    return /[[\]\n]|%%|<!--/.test(written.slice(2, -2)) ? link : written;
  });
  return blankBetween(blankBetween(prose, "<!--", "-->"), "%%", "%%");
}

function blankBetween(text: string, open: string, close: string): string {
  let result = "";
  let copied = 0;
  for (let start = text.indexOf(open); start >= 0; start = text.indexOf(open, copied)) {
    const end = text.indexOf(close, start + open.length);
    if (end < 0) break;
    result += `${text.slice(copied, start)} `;
    copied = end + close.length;
  }
  return result + text.slice(copied);
}

/** The text at the same length, with spaces in place of its code spans. */
export function blankCodeSpans(text: string): string {
  if (!text.includes("`")) return text;
  const runs = [...text.matchAll(/`+/g)];
  const closers: (number | undefined)[] = [];
  const nextOfLength = new Map<number, number>();
  for (let i = runs.length - 1; i >= 0; i--) {
    const length = runs[i]?.[0].length ?? 0;
    closers.push(nextOfLength.get(length));
    nextOfLength.set(length, i);
  }
  closers.reverse();
  let result = "";
  let copied = 0;
  for (const [i, run] of runs.entries()) {
    const closer = runs[closers[i] ?? -1];
    if (!closer || run.index < copied || text[run.index - 1] === "\\") continue;
    const end = closer.index + closer[0].length;
    result += text.slice(copied, run.index) + " ".repeat(end - run.index);
    copied = end;
  }
  return result + text.slice(copied);
}
